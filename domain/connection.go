package domain

import "time"

// ConnectionStatus says whether a profile is connected to WhatsApp, or why it is not.
type ConnectionStatus string

const (
	Connected    ConnectionStatus = "connected" // and caught up with what was queued
	Connecting   ConnectionStatus = "connecting"
	Disconnected ConnectionStatus = "offline"
	Unlinked     ConnectionStatus = "not_linked"
	LoggedOut    ConnectionStatus = "logged_out"
	Replaced     ConnectionStatus = "replaced"
	Banned       ConnectionStatus = "banned"
	Outdated     ConnectionStatus = "outdated"
)

type State struct {
	Connection ConnectionStatus `json:"connection"`
	// Problem says what is wrong, when the state alone does not.
	Problem Problem `json:"problem,omitempty"`
	// Until is when a ban ends, if WhatsApp said.
	Until time.Time `json:"until,omitzero"`
}

// Problem is a cause that has its own fix.
type Problem string

const (
	NeedsPasskey      Problem = "passkey_required"
	DiskFull          Problem = "disk_full"
	StorageFailed     Problem = "storage_failed"
	Unreachable       Problem = "unreachable"
	KeptOffline       Problem = "kept_offline"
	LeaderStuck       Problem = "holder_stuck"
	LeaderUnreachable Problem = "holder_unreachable"
	// OtherAccount means that the archive is of another account than the linked one.
	OtherAccount Problem = "other_account"
	// VersionUnknown goes with Connected or Outdated: the current version of WhatsApp Web could not be fetched.
	VersionUnknown Problem = "version_unknown"
)

// Remedy is the remedy that explains c and says what to do about it. [Connected] needs none.
func (c ConnectionStatus) Remedy() RemedyKind { return RemedyKind("connection_" + c) }

// Remedy is the remedy that explains p and says what to do about it.
func (p Problem) Remedy() RemedyKind { return RemedyKind("problem_" + p) }

// FetchVersion is the remedy for a client that is [Outdated] while the current version is unknown.
const FetchVersion RemedyKind = "fetch_version"

// Advice says what s means and what a person can do about it. It is empty when all is well.
func (s State) Advice() (advice Advice) {
	switch {
	case s.Connection == Outdated && s.Problem == VersionUnknown:
		advice.Suggest(FetchVersion)
	case s.Problem != "":
		advice.Suggest(s.Problem.Remedy())
	case s.Connection != Connected && s.Connection != "":
		advice.Suggest(s.Connection.Remedy())
	}
	return advice
}

// Explain gives err the advice for s, and returns it.
func (s State) Explain(err *Error) *Error {
	err.Advice = s.Advice()
	return err
}

// NeedsPerson reports whether somebody has to follow the advice, since waiting is unlikely to help.
func (s State) NeedsPerson() bool {
	return s.Connection == Unlinked || s.Connection == LoggedOut || s.Connection == Replaced || s.Connection == Outdated || s.Problem == OtherAccount
}

// Err is the error of a live operation tried in state s, or nil when s is connected.
func (s State) Err() error {
	if s.Problem == OtherAccount {
		return s.Explain(Errorf(Forbidden, "this profile holds the archive of another account"))
	}
	switch s.Connection {
	case Connected:
		return nil
	case Unlinked, LoggedOut:
		return s.Explain(Errorf(NotLinked, "no WhatsApp account is linked"))
	}
	return s.Explain(Errorf(Offline, "there is no connection to WhatsApp (%s)", s.Connection))
}

// Anchor is a message that the phone knows, from which it can page backwards.
type Anchor struct {
	Chat Address
	// ID is "" for a place after the newest message, which only a phone that goes by Time can find.
	ID     string
	FromMe bool
	Time   time.Time
}

// openTimelock is how long a timelock with no stated end is assumed to last, in case the notice of its end is missed.
const openTimelock = 24 * time.Hour

// Timelock is the state of WhatsApp's "reach-out timelock": a period in which it refuses this account's
// messages to people who have not written first. Of two, the later At wins.
type Timelock struct {
	Active bool `json:"active"`
	// Until is zero if WhatsApp did not say when it ends.
	Until time.Time `json:"until,omitzero"`
	At    time.Time `json:"at"`
}

// InForce reports whether the timelock holds at a moment.
func (t Timelock) InForce(now time.Time) bool {
	if t.Until.IsZero() {
		return t.Active && now.Before(t.At.Add(openTimelock))
	}
	return t.Active && now.Before(t.Until)
}
