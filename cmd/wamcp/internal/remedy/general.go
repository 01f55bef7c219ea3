package remedy

import "wamcp/domain"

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
}
