package remedy

import (
	"wamcp/actions/uploads"
	"wamcp/domain/jobs"
	"wamcp/domain/service/importer"
	"wamcp/domain/settings"
	"wamcp/domain/store/profile"
	"wamcp/exports"
	"wamcp/media"
)

var ofJobs = []wording{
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
