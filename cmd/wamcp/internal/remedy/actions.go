package remedy

import "wamcp/actions"

var ofActions = []wording{
	{kind: actions.ShowThenConfirm, text: "Nothing has been sent. Show the user the recipient, the number that sends, the preview and any warnings. " +
		"Only if they agree, call again with op confirm, action_id, and confirmation_phrase as confirmation_text."},
	{kind: actions.ShowThenFetch, text: "Nothing has been fetched or sent. Show the user the whole address. If they agree, call whatsapp_send_message with op confirm, action_id, " +
		"and confirmation_phrase as confirmation_text. That only fetches the file, and returns a new action with its own preview and phrase."},
	{kind: actions.ShowThenSchedule, text: "Nothing has been scheduled. Show the user the preview, then call whatsapp_jobs with op repeat and this action_id."},
	{kind: actions.ApproveSend, text: "It also needs their own approval, which an MCP server asks them for on confirming. " +
		"They can give it beforehand with `wamcp actions approve %s` in a terminal."},
	{kind: actions.ApprovePermit, text: "It awaits the user's own approval, which an MCP server asks them for on that call. " +
		"They can give it beforehand with `wamcp actions approve %s` in a terminal."},
	{kind: actions.AwaitDispatch, text: "Another call is sending it. Do not prepare it again; check with whatsapp_jobs, op wait and this action_id."},
	{kind: actions.CheckPhone, text: "It may have gone out. Do not send it again: ask the user to look at the chat on the phone. " +
		"whatsapp_jobs with this action_id turns to sent if a receipt comes."},
	{kind: actions.PrepareOrList, text: "Prepare the message first, or list actions with whatsapp_jobs."},
	{kind: actions.ListPending, text: "`wamcp actions` lists the pending ones."},
	{kind: actions.ListUnread, text: "List those that have with whatsapp_list_chats, view unread."},
	{kind: actions.FindPoll, text: "Find polls with whatsapp_get_messages, types poll."},
	{kind: actions.FindSubject, text: "Find the message with whatsapp_get_messages or whatsapp_find."},
	{kind: actions.TryFilters, text: "whatsapp_find takes the same filters."},
	{kind: actions.AwaitExport, text: "Wait for job %s with whatsapp_jobs, or cancel it, and confirm the same action again."},
	{kind: actions.AllowURLs, text: "Only the owner can allow URLs, with `wamcp config set attach_urls true` in a terminal."},
	{kind: actions.MoveFile, text: "Files can be sent from %s. Ask the user to put it there, or to run `wamcp config set attach_dirs FOLDER`.%s"},
}
