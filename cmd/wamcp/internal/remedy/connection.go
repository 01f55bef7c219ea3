package remedy

import (
	"wamcp/domain"
	"wamcp/domain/whatsapp"
	"wamcp/domain/whatsapp/connection"
)

const checkWebVersion = "Check that https://web.whatsapp.com opens on this computer: a VPN, proxy or filter may block it. If it opens, install the latest wamcp."

var ofConnection = []wording{
	{kind: domain.Unlinked.Remedy(), text: "No WhatsApp account is linked. Run `wamcp auth` in a terminal and scan the code with the phone."},
	{kind: domain.LoggedOut.Remedy(), text: "This device was unlinked, from the phone or by WhatsApp. The archive is intact. Run `wamcp auth` to link again."},
	{kind: domain.Replaced.Remedy(), text: "Another program logged in with a copy of this profile's keys. Stop it and restart wamcp, or run `wamcp auth --reset` for new keys."},
	{kind: domain.Banned.Remedy(), text: "WhatsApp has suspended this account for now, and wamcp will not connect before the ban ends. Open WhatsApp on the phone to see why."},
	{kind: domain.Outdated.Remedy(), text: "WhatsApp refuses this version of the client. Install the latest wamcp. Reads work from the archive meanwhile."},
	{kind: domain.Connecting.Remedy(), text: "Connecting to WhatsApp and catching up. Try again in a few seconds."},
	{kind: domain.Disconnected.Remedy(), text: "No process holds the connection. Start an MCP client with wamcp, or `wamcp sync`."},
	{kind: domain.NeedsPasskey.Remedy(), text: "Linking stopped at the step in which WhatsApp asks for this account's passkey. Run `wamcp auth` again and follow its steps, with the phone at hand. " +
		"Without the passkey, use `wamcp import` on the phone's \"Export chat\" files."},
	{kind: domain.DiskFull.Remedy(), text: "The disk is full, so incoming messages are left waiting at WhatsApp. Free some space; wamcp then catches up by itself."},
	{kind: domain.StorageFailed.Remedy(), text: "The archive or the link's keys cannot be written, so incoming messages are left waiting at WhatsApp. Run `wamcp doctor`. " +
		"If the profile's files were removed, moved or replaced, restart wamcp."},
	{kind: domain.OtherAccount.Remedy(), text: "This profile holds the archive of another account than the linked one, so wamcp does not connect. " +
		"Quit wamcp and put this account's archive.db back, or move the other away. Give the other account a profile of its own, with --profile NAME."},
	{kind: domain.Unreachable.Remedy(), text: "WhatsApp cannot be reached. wamcp keeps trying; check the network. Reads work from the archive meanwhile."},
	{kind: domain.LeaderStuck.Remedy(), text: "Another wamcp process holds the connection and does not answer; it may have been suspended with Ctrl-Z. Resume or end it. Reads work from the archive meanwhile."},
	{kind: domain.LeaderUnreachable.Remedy(), text: "Another wamcp process holds the connection, and this one cannot reach its socket, so it cannot send. End that process, and this one takes over; `wamcp doctor` names it. Reads work from the archive meanwhile."},
	{kind: domain.KeptOffline.Remedy(), text: "This server was started with --offline. Reads work from the archive; start it without that flag to connect."},
	{kind: domain.VersionUnknown.Remedy(), text: "The current version of WhatsApp Web could not be fetched. WhatsApp accepts the one at hand for now, and will refuse it in time. " + checkWebVersion},
	{kind: domain.FetchVersion, text: "WhatsApp refuses this version of the client, and the current version could not be fetched. " + checkWebVersion},

	{kind: whatsapp.RelinkOnline, text: "Check the network and run `wamcp auth` again."},
	{kind: whatsapp.RelinkInTime, text: "Run `wamcp auth` again with the phone at hand. If the phone refuses the QR code, try `wamcp auth --phone NUMBER`."},
	{kind: whatsapp.RelinkUpdated, text: "Update WhatsApp on the phone and run `wamcp auth` again."},
	{kind: connection.ResetKeys, text: "Run `wamcp auth --reset`, or `wamcp logout` and then `wamcp auth`. The archive stays. Remove the old device under Linked devices on the phone."},
	{kind: connection.FinishOtherLink, text: "Finish or stop the other `wamcp auth`."},
}
