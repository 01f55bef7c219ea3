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
	{kind: domain.RunDoctor, text: "Run `wamcp doctor` in a terminal; it names the fix for common causes."},
	{kind: domain.WidenList, text: "Only the owner can widen the list, with `wamcp config set %s` in a terminal."},
	{kind: domain.AllowSending, text: "Only the owner can allow it: `wamcp config set read_only false`, and no --read-only flag."},
	{kind: domain.ListJobs, text: "List jobs with whatsapp_jobs."},
	{kind: domain.WaitForJob, text: "Call whatsapp_jobs with op wait and this job_id."},
	{kind: domain.ListChats, text: "List chats with whatsapp_list_chats, or give a name as selector."},
	{kind: domain.FindMessage, text: "Take a message_id from whatsapp_get_messages or whatsapp_find."},
	{kind: domain.UseOwnProfile, text: "Give the other account a profile of its own: add --profile NAME to this command."},
	{kind: domain.RepairSettings, text: "Run `wamcp config repair` in a terminal, to return to the last good settings, or mend %s."},

	{kind: archive.FindContact, text: "Search with whatsapp_find, scope contacts."},
	{kind: archive.FindByName, text: "Try part of the name with whatsapp_find, or list chats with whatsapp_list_chats."},
	{kind: archive.WaitForIndex, text: "Ask again in a minute; whatsapp_status shows the progress. Reading a chat without a query works meanwhile."},
	{kind: archive.PruneByPeriod, text: "Remove them period by period, with kind purge_local."},
	{kind: archive.UpgradeBackup, text: "To change it, link it with `wamcp auth`, or move it to the default data folder."},
	{kind: domain.CopyID, text: "Copy the ID exactly from an earlier result. Names and phone numbers go in selector."},
	{kind: inbox.CloseItems, text: "A sent message with an item's message_id as reply_to closes it. whatsapp_jobs, op clear_inbox, closes items unanswered."},
	{kind: inbox.TurnOn, text: "The inbox is off. The owner can turn it on with `wamcp config set inbox_from NAMES` in a terminal."},

	{kind: media.FindFiles, text: "Find messages that have one with whatsapp_find, scope files."},
	{kind: media.TranscribeBatch, text: "whatsapp_understand takes a batch and has no such limit."},
	{kind: media.ShowScans, text: "whatsapp_understand shows them as pictures, given this message_id alone and page."},
	{kind: media.InstallOCR, text: "There is no OCR: %s. %s"},
	{kind: extract.OpenFile, text: "whatsapp_get_media gives the file itself, for the user to open."},
	{kind: extract.ShowPicture, text: "Meanwhile, whatsapp_get_media shows the picture itself."},
	{kind: extract.ImportZip, text: "If it is a chat exported from WhatsApp, call whatsapp_jobs with op import and this message_id."},
	{kind: extract.SetUpSpeech, text: "Run `wamcp setup speech`, which installs all that is needed; the audio stays on this machine. " +
		"Or run `wamcp config set speech_url URL` for an OpenAI-compatible service; audio then leaves this machine."},
	{kind: extract.SetWhisperModel, text: "Run `wamcp setup speech` again, or `wamcp config set whisper_model PATH` with the path of a ggml model."},
	{kind: extract.SetSpeechKey, text: "Run `wamcp config set speech_key -` and paste the key."},
	{kind: extract.AllowSpeechHost, text: "Start wamcp without --offline."},

	{kind: profile.GiveDataDir, text: "A folder goes in --data-dir."},
	{kind: profile.ShortenDataDir, text: "Give --data-dir a folder with a shorter path, and move any profile there."},
	{kind: profile.SetOrRepair, text: "Set it with `wamcp config set %s VALUE`, or return to the last good settings with `wamcp config repair`."},
	{kind: settings.OwnerSets, text: "The owner can run `wamcp config set %s VALUE` in a terminal."},
	{kind: settings.OwnerGoesFurther, text: "Only the owner can go further, with `wamcp config set %s VALUE` in a terminal."},
	{kind: uploads.AwaitUpload, text: "Wait until the upload has finished, or get a new link with op upload_link."},
	{kind: jobs.MakeRoom, text: "List them with whatsapp_jobs, and wait for one or cancel one."},
	{kind: jobs.StartWorker, text: "Leave `wamcp sync` running, and ask again."},
	{kind: exports.KeepWorker, text: "Tell the user that it runs only while this server or `wamcp sync` does, and otherwise late, when one next starts."},
	{kind: exports.SeeLastJob, text: "The latest export is the job last_job_id."},
	{kind: exports.ListExports, text: "List exports with whatsapp_jobs."},
	{kind: exports.ListFiles, text: "Get its files with whatsapp_jobs."},
	{kind: media.UnderstandAgain, text: "Call whatsapp_understand again; what was read already is kept."},
	{kind: importer.ImportAtTerminal, text: "Give the user the path from whatsapp_get_media. They can run `wamcp import` on it, and allow the chat."},
	{kind: importer.FindDocuments, text: "whatsapp_find lists those, with types document."},
}
