package remedy

import (
	"wamcp/actions/uploads"
	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/service/importer"
	"wamcp/domain/service/inbox"
	"wamcp/domain/settings"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
	"wamcp/exports"
	"wamcp/media"
	"wamcp/media/extract"
)

// general has the remedies of every package that has no file of its own here.
var general = []wording{
	{kind: domain.RunDoctor, forModel: openPage + ": its screen Home names the fix for common causes. So does `wamcp doctor` in a terminal.",
		atTerminal: "Run `wamcp doctor` in a terminal; it names the fix for common causes.", onPage: "See Home, which names the fix for common causes."},
	{kind: domain.WidenList, forModel: "Only the owner can widen the list. " + openPage + ", who can do it under Rules, or with `wamcp config set %s` in a terminal.",
		atTerminal: "Only the owner can widen the list, with `wamcp config set %s` in a terminal.", onPage: "You can add the chat to the list under Rules."},
	{kind: domain.AllowSending, forModel: "Only the owner can allow it. " + openPage + ", who can do it under Rules, or with `wamcp config set read_only false`. " +
		"The server must also run with no --read-only flag.",
		atTerminal: "Only the owner can allow it: `wamcp config set read_only false`, and no --read-only flag.", onPage: "You can turn sending on under Rules."},
	{kind: domain.ListJobs, forModel: "List jobs with whatsapp_jobs."},
	{kind: domain.WaitForJob, forModel: "Call whatsapp_jobs with op wait and this job_id."},
	{kind: domain.ListChats, forModel: "List chats with whatsapp_list_chats, or give a name as selector.",
		atTerminal: "`wamcp chats` lists the chats.", onPage: "Pick the chat from the list under Chats."},
	{kind: domain.FindMessage, forModel: "Take a message_id from whatsapp_get_messages or whatsapp_find.",
		atTerminal: "Find the message with `wamcp search WORDS` or `wamcp read CHAT`.", onPage: "Search for the message under Chats."},
	{kind: domain.UseOwnProfile, atTerminal: "Give the other account a profile of its own: add --profile NAME to this command.",
		onPage: "Use the account whose messages are kept here. Another account needs a profile of its own."},
	{kind: domain.RepairSettings, forModel: openPage + ", who can return to the last good settings under Home. Or they can run `wamcp config repair` in a terminal, or mend %s.",
		atTerminal: "Run `wamcp config repair` in a terminal, to return to the last good settings, or mend %s.",
		onPage:     "Under Home you can return to the last good settings."},

	{kind: archive.FindContact, forModel: "Search with whatsapp_find, scope contacts.",
		atTerminal: "`wamcp chats` lists the chats.", onPage: "Try part of the name, or the phone number."},
	{kind: archive.FindByName, forModel: "Try part of the name with whatsapp_find, or list chats with whatsapp_list_chats.",
		atTerminal: "Try part of the name, or list the chats with `wamcp chats`.", onPage: "Try part of the name, or the phone number."},
	{kind: archive.WaitForIndex, forModel: "Ask again in a minute; whatsapp_status shows the progress. Reading a chat without a query works meanwhile.",
		atTerminal: "Try again in a minute; `wamcp status` shows the progress. `wamcp read CHAT` works meanwhile.",
		onPage:     "Try again in a minute. You can open and read chats meanwhile."},
	{kind: archive.PruneByPeriod, forModel: "Remove them period by period, with kind purge_local.",
		atTerminal: "Ask the assistant to remove them period by period.", onPage: "Ask the assistant to remove them period by period."},
	{kind: archive.UpgradeBackup, atTerminal: "To change it, link it with `wamcp auth`, or restore it with `wamcp restore PATH`, with no --data-dir.",
		onPage: "To change it, open wamcp as you usually do, and restore it under This computer."},
	{kind: domain.CopyID, forModel: "Copy the ID exactly from an earlier result. Names and phone numbers go in selector.",
		atTerminal: "Copy the ID exactly as wamcp printed it."},
	{kind: inbox.CloseItems, forModel: "A sent message with an item's message_id as reply_to closes it. whatsapp_jobs, op clear_inbox, closes items unanswered."},
	{kind: inbox.TurnOn, atTerminal: "The inbox is off. The owner can turn it on with `wamcp config set inbox_from NAMES` in a terminal."},

	{kind: media.FindFiles, forModel: "Find messages that have one with whatsapp_find, scope files."},
	{kind: media.TranscribeBatch, forModel: "whatsapp_understand takes a batch and has no such limit."},
	{kind: media.ShowScans, forModel: "whatsapp_understand shows them as pictures, given this message_id alone and page."},
	{kind: media.InstallOCR, hasSentences: true, atTerminal: "There is no OCR: %s. %s",
		onPage: "Text in pictures cannot be read: %[1]s."},
	{kind: extract.OpenFile, forModel: "whatsapp_get_media gives the file itself, for the user to open.",
		onPage: "Download the file, and open it with another program."},
	{kind: extract.ShowPicture, forModel: "Meanwhile, whatsapp_get_media shows the picture itself."},
	{kind: extract.ImportZip, forModel: "If it is a chat exported from WhatsApp, call whatsapp_jobs with op import and this message_id.",
		atTerminal: "If it is a chat exported from WhatsApp, run `wamcp import` on it.",
		onPage:     "If it is a chat exported from WhatsApp, download it and bring it to Import."},
	{kind: extract.SetUpSpeech, forModel: openPage + ", who can set up speech under This computer. Or they can run `wamcp setup speech`. " +
		"Both install all that is needed; the audio stays on this machine. " +
		"Or they can run `wamcp config set speech_url URL` for an OpenAI-compatible service; audio then leaves this machine.",
		atTerminal: "Run `wamcp setup speech`, which installs all that is needed; the audio stays on this machine. " +
			"Or run `wamcp config set speech_url URL` for an OpenAI-compatible service; audio then leaves this machine.",
		onPage: "Set up transcription under This computer. The audio stays on this computer."},
	{kind: extract.SetWhisperModel, forModel: openPage + ", who can set up speech again under This computer. " +
		"Or they can run `wamcp setup speech` again, or `wamcp config set whisper_model PATH` with the path of a ggml model.",
		atTerminal: "Run `wamcp setup speech` again, or `wamcp config set whisper_model PATH` with the path of a ggml model.",
		onPage:     "Set up transcription again under This computer."},
	{kind: extract.SetSpeechKey, atTerminal: "Run `wamcp config set speech_key -` and paste the key.", onPage: "Ask whoever set up the transcription service to check its key."},
	{kind: extract.AllowSpeechHost, atTerminal: "Start wamcp without --offline.", onPage: "This wamcp was started with no access to the internet."},

	{kind: profile.GiveDataDir, atTerminal: "A folder goes in --data-dir."},
	{kind: profile.ShortenDataDir, atTerminal: "Give --data-dir a folder with a shorter path, and move any profile there.", onPage: "wamcp needs a data folder with a shorter path."},
	{kind: profile.SetOrRepair, forModel: openPage + ", who can return to the last good settings under Home. " +
		"Or they can set it with `wamcp config set %s VALUE`, or run `wamcp config repair`.",
		atTerminal: "Set it with `wamcp config set %s VALUE`, or return to the last good settings with `wamcp config repair`.", onPage: "Under Home you can return to the last good settings."},
	{kind: settings.OwnerSets, forModel: openPage + ", who can change the main rules there. The owner can run `wamcp config set %s VALUE` in a terminal too.",
		atTerminal: "The owner can run `wamcp config set %s VALUE` in a terminal."},
	{kind: settings.OwnerGoesFurther, forModel: "Only the owner can go further. " + openPage + ", who can change the main rules there, or any with `wamcp config set %s VALUE` in a terminal.",
		atTerminal: "Only the owner can go further, with `wamcp config set %s VALUE` in a terminal."},
	{kind: uploads.AwaitUpload, forModel: "Wait until the upload has finished, or get a new link with op upload_link."},
	{kind: jobs.MakeRoom, forModel: "List them with whatsapp_jobs, and wait for one or cancel one.",
		atTerminal: "Wait for one to finish, and try again.", onPage: "Wait for one to finish, or cancel one under Exports."},
	{kind: jobs.StartWorker, forModel: openPage + ", who can keep wamcp running under This computer. Or they can leave `wamcp sync` running. Then ask again.",
		atTerminal: "Leave `wamcp sync` running, and ask again.", onPage: "Keep wamcp running, under This computer, and try again."},
	{kind: exports.KeepWorker, forModel: "Tell the user that it runs only while this server or `wamcp sync` does, and otherwise late, when one next starts.",
		atTerminal: "It runs only while an assistant's wamcp or `wamcp sync` does, and otherwise late, when one next starts.",
		onPage:     "It runs only while wamcp does, and otherwise late. Under This computer you can keep wamcp running."},
	{kind: exports.SetAuthority, forModel: "Only the owner can choose one. " + openPage + ", who can do it under This computer, or with `wamcp config set timestamp_url URL`. Or export with no timestamp.",
		atTerminal: "Give the address of an RFC 3161 authority with `wamcp config set timestamp_url URL`. Only a hash is sent to it.",
		onPage:     "Give the address of one under This computer, or export with no timestamp."},
	{kind: exports.AllowAuthority, atTerminal: "Start wamcp without --offline.", onPage: "This wamcp was started with no access to the internet."},
	{kind: exports.IncludeUnredacted, forModel: "Tell the user. If they want the files as they are, ask again with include_media true. Otherwise choose another format.",
		atTerminal: "To have the files as they are, add --include-media. Otherwise choose another format.",
		onPage:     "Tick “Include the attachments anyway”, or choose another format."},
	{kind: exports.SeeLastJob, forModel: "The latest export is the job last_job_id."},
	{kind: exports.ListExports, forModel: "List exports with whatsapp_jobs.",
		onPage: "Exports lists the ones that there are."},
	{kind: exports.ListFiles, forModel: "Get its files with whatsapp_jobs.",
		onPage: "Its files are under Exports."},
	{kind: media.UnderstandAgain, forModel: "Call whatsapp_understand again; what was read already is kept.",
		atTerminal: "Try again; what was read already is kept.", onPage: "Try again; what was read already is kept."},
	{kind: importer.ImportAtTerminal, forModel: "Give the user the path from whatsapp_get_media. " + openPage + ", who can import the file there and allow the chat. " +
		"They can run `wamcp import` on it too."},
	{kind: importer.FindDocuments, forModel: "whatsapp_find lists those, with types document."},
}
