package domain

import "time"

// Connection is the state of a profile's link to WhatsApp.
type Connection string

// The states of the link.
const (
	Connected    Connection = "connected" // and caught up with what was queued
	Connecting   Connection = "connecting"
	Disconnected Connection = "offline"
	Unlinked     Connection = "not_linked"
	LoggedOut    Connection = "logged_out"
	Replaced     Connection = "replaced"
	Banned       Connection = "banned"
	Outdated     Connection = "outdated"
)

// State is a Connection with its circumstances.
type State struct {
	Connection Connection `json:"connection"`
	// Problem says what is wrong, when the state alone does not.
	Problem Problem `json:"problem,omitempty"`
	// Until is when a ban ends, if WhatsApp said.
	Until time.Time `json:"until,omitzero"`
}

// Problem is a cause that has its own fix.
type Problem string

// The problems.
const (
	NeedsPasskey  Problem = "passkey_required"
	DiskFull      Problem = "disk_full"
	StorageFailed Problem = "storage_failed"
	Unreachable   Problem = "unreachable"
	KeptOffline   Problem = "kept_offline"
	HolderStuck   Problem = "holder_stuck"

	HolderUnreachable Problem = "holder_unreachable"
	// OtherAccount is an archive of another account than the linked one.
	OtherAccount Problem = "other_account"
	// VersionUnknown goes with Connected or Outdated: the current version of WhatsApp Web could not be fetched.
	VersionUnknown Problem = "version_unknown"
)

// Advice says what s means and what a person can do about it. It is "" when all is well.
func (s State) Advice() string {
	switch s.Problem {
	case NeedsPasskey:
		return "Linking stopped at the step in which WhatsApp asks for this account's passkey. Run `wamcp auth` again and follow its steps, with the phone at hand. " +
			"Without the passkey, use `wamcp import` on the phone's \"Export chat\" files."
	case VersionUnknown:
		const fix = "Check that https://web.whatsapp.com opens on this computer: a VPN, proxy or filter may block it. If it opens, install the latest wamcp."
		if s.Connection == Outdated {
			return "WhatsApp refuses this version of the client, and the current version could not be fetched. " + fix
		}
		return "The current version of WhatsApp Web could not be fetched. WhatsApp accepts the one at hand for now, and will refuse it in time. " + fix
	case DiskFull:
		return "The disk is full, so incoming messages are left waiting at WhatsApp. Free some space; wamcp then catches up by itself."
	case StorageFailed:
		return "The archive or the link's keys cannot be written, so incoming messages are left waiting at WhatsApp. Run `wamcp doctor`. " +
			"If the profile's files were removed, moved or replaced, restart wamcp."
	case OtherAccount:
		return "This profile holds the archive of another account than the linked one, so wamcp does not connect. " +
			"Quit wamcp and put this account's archive.db back, or move the other away. Give the other account a profile of its own, with --profile NAME."
	case Unreachable:
		return "WhatsApp cannot be reached. wamcp keeps trying; check the network. Reads work from the archive meanwhile."
	case HolderStuck:
		return "Another wamcp process holds the connection and does not answer; it may have been suspended with Ctrl-Z. Resume or end it. Reads work from the archive meanwhile."
	case HolderUnreachable:
		return "Another wamcp process holds the connection, and this one cannot reach its socket, so it cannot send. End that process, and this one takes over; `wamcp doctor` names it. Reads work from the archive meanwhile."
	case KeptOffline:
		return "This server was started with --offline. Reads work from the archive; start it without that flag to connect."
	}
	switch s.Connection {
	case Unlinked:
		return "No WhatsApp account is linked. Run `wamcp auth` in a terminal and scan the code with the phone."
	case LoggedOut:
		return "This device was unlinked, from the phone or by WhatsApp. The archive is intact. Run `wamcp auth` to link again."
	case Replaced:
		return "Another program logged in with a copy of this profile's keys. Stop it and restart wamcp, or run `wamcp auth --reset` for new keys."
	case Banned:
		return "WhatsApp has suspended this account for now, and wamcp will not connect before the ban ends. Open WhatsApp on the phone to see why."
	case Outdated:
		return "WhatsApp refuses this version of the client. Install the latest wamcp. Reads work from the archive meanwhile."
	case Connecting:
		return "Connecting to WhatsApp and catching up. Try again in a few seconds."
	case Disconnected:
		return "No process holds the connection. Start an MCP client with wamcp, or `wamcp sync`."
	}
	return ""
}

// NeedsPerson reports whether somebody has to follow the advice, since waiting is unlikely to help.
func (s State) NeedsPerson() bool {
	return s.Connection == Unlinked || s.Connection == LoggedOut || s.Connection == Replaced || s.Connection == Outdated || s.Problem == OtherAccount
}

// Err is the error of a live operation tried in state s, or nil when s is connected.
func (s State) Err() error {
	if s.Problem == OtherAccount {
		return Errorf(Forbidden, "this profile holds the archive of another account").WithHint("%s", s.Advice())
	}
	switch s.Connection {
	case Connected:
		return nil
	case Unlinked, LoggedOut:
		return Errorf(NotLinked, "no WhatsApp account is linked").WithHint("%s", s.Advice())
	}
	return Errorf(Offline, "there is no connection to WhatsApp (%s)", s.Connection).WithHint("%s", s.Advice())
}

// Anchor is a message that the phone knows, from which it can page backwards.
type Anchor struct {
	Chat Address
	// ID is "" for a place after the newest message, which only a phone that goes by Time can find.
	ID     string
	FromMe bool
	Time   time.Time
}
