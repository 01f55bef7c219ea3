package remedy

import (
	"wamcp/domain"
	"wamcp/domain/service/inbox"
	"wamcp/domain/store/archive"
)

var ofArchive = []wording{
	{kind: archive.FindContact, text: "Search with whatsapp_find, scope contacts."},
	{kind: archive.FindByName, text: "Try part of the name with whatsapp_find, or list chats with whatsapp_list_chats."},
	{kind: archive.WaitForIndex, text: "Ask again in a minute; whatsapp_status shows the progress. Reading a chat without a query works meanwhile."},
	{kind: archive.PruneByPeriod, text: "Remove them period by period, with kind purge_local."},
	{kind: archive.UpgradeBackup, text: "To change it, link it with `wamcp auth`, or move it to the default data folder."},
	{kind: domain.CopyID, text: "Copy the ID exactly from an earlier result. Names and phone numbers go in selector."},
	{kind: inbox.CloseItems, text: "A sent message with an item's message_id as reply_to closes it. whatsapp_jobs, op clear_inbox, closes items unanswered."},
	{kind: inbox.TurnOn, text: "The inbox is off. The owner can turn it on with `wamcp config set inbox_from NAMES` in a terminal."},
}
