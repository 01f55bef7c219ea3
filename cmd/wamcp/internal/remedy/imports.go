package remedy

import (
	"strings"

	"wamcp/domain/service/importer"
	"wamcp/domain/service/importer/chatfile"
)

const (
	importUnchanged = " Nothing was changed."
	importPasted    = " If that line is text pasted into a message, put a space at its start and import the file again."
	importZone      = "Give --timezone the zone that the phone was in when it exported"
	// importByCommand is for a tool, which takes no time zone.
	importByCommand = "The user can run `wamcp import` on the path from whatsapp_get_media, with the zone that the phone was in as --timezone." + importUnchanged
)

var ofImports = []wording{
	{kind: chatfile.GiveDateOrder, text: "Give date_order dmy if the day comes first (31/12), or date_order mdy if the month does (12/31).",
		atTerminal: "Give --date-order dmy if the day comes first (31/12), or --date-order mdy if the month does (12/31)."},
	{kind: chatfile.ChangeDateOrder, text: "Leave out date_order, or give another." + importPasted, atTerminal: "Leave out --date-order, or give another." + importPasted},
	{kind: importer.DateOrderOption, text: "date_order", atTerminal: "--date-order"},
	{kind: importer.RepeatDateOrder, text: "Give the same date_order as before." + importUnchanged,
		atTerminal: "Give the same --date-order as before, or import it into another --profile." + importUnchanged},
	{kind: importer.GiveZone, text: importByCommand, atTerminal: importZone + "." + importUnchanged},
	{kind: importer.GiveEitherZone, text: importByCommand,
		atTerminal: importZone + ". If this one is right, the chat's earlier file was read in a wrong zone: first import that again with --timezone." + importUnchanged},
	{kind: importer.MoveToZone, text: importByCommand, atTerminal: importZone + ", and the messages will be moved to it." + importUnchanged},
	{kind: importer.ListMembers, text: "whatsapp_get_chat_info has them all."},
	{kind: importer.KeptApart, text: "They were kept apart.", atTerminal: "They were kept apart; --into adds a file to a chat that it does not overlap."},
	{kind: importer.RaiseRetention, text: "The owner can raise it with `wamcp config set retention_days DAYS`." + importUnchanged,
		atTerminal: "The owner can raise it with `wamcp config set retention_days DAYS`, or import the file into another --profile." + importUnchanged},

	// Only the command meets these, since a file that a tool imports has no destination, owner or senders given.
	{kind: importer.CheckInto, text: "Check --into, or leave it out to import the file as a chat of its own." + importUnchanged},
	{kind: importer.CheckIntoOrRename, text: "Check --into. If the file is of this chat, rename it." + importUnchanged},
	{kind: importer.CheckIntoAndTimes, text: "Check --into, --date-order and --timezone." + importUnchanged},
	{kind: importer.GiveInto, text: "Give --into as well." + importUnchanged},
	{kind: importer.GiveOwnerName, text: "If you wrote in this chat, import the file again with --me NAME."},
	{kind: importer.MeOption, text: "--me"},
	{kind: importer.SendersOption, text: "--sender"},
	{kind: importer.CheckSender, text: "Check %s, or leave it out." + importUnchanged},
	{kind: importer.SpellSender, text: "Give the name as the file has it, or leave %s out if that person wrote nothing in this chat."},
	{kind: importer.ClaimOwnName, text: "Check --me and --into, and that the file came from your own phone. If that name is yours, give --sender %q." + importUnchanged},
	{kind: importer.ClaimFormerName, text: "Check --into, or leave it out. If %q went by that name or number when the file was exported, give --sender %q; if you did, --sender %q." + importUnchanged},
	{kind: importer.MoveOtherFiles, text: "If that is wrong for them too, import each again with --timezone."},
}

// Reword names the field for the flag, which earlier releases wrote into the records of a tool's imports.
func (Voice) Reword(stored string) string {
	return strings.ReplaceAll(stored, "--date-order", "date_order")
}
