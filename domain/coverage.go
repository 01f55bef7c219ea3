package domain

import (
	"fmt"
	"slices"
	"time"
)

// Coverage says how much of what was asked for is known to be in an answer.
type Coverage struct {
	// Complete is true only on evidence that nothing in the period is missing.
	Complete   bool       `json:"complete"`
	StopReason StopReason `json:"stop_reason"`
	// From and To bound the part of the period that the answer covers.
	From time.Time `json:"from,omitzero"`
	To   time.Time `json:"to,omitzero"`
	// SyncedAt is the last moment at which the archive was known to be caught up.
	SyncedAt time.Time `json:"synced_at,omitzero"`
	// BackedUpTo is the last moment of the phone's newest backup. It is set if the answer rests on backups alone, since the account was never linked.
	BackedUpTo time.Time `json:"backed_up_to,omitzero"`
	Gaps       []Gap     `json:"gaps"`
	// Imports are the parts that came from the phone's "Export chat" files, or from its backups.
	Imports []ImportedSpan `json:"imports,omitempty"`
	// Lacking is set, in an answer across chats, when the phone may have more of some of them.
	Lacking *LackingChats `json:"chats_lacking,omitempty"`
}

// IsFromBackups reports whether the answer rests on the phone's backups alone.
func (c Coverage) IsFromBackups() bool { return !c.BackedUpTo.IsZero() }

// MayLack reports whether messages may be missing, other than those that a selection leaves out.
func (c Coverage) MayLack() bool { return !c.Complete && c.StopReason != Selected }

// Backups are those of Imports that are not "Export chat" files.
func (c Coverage) Backups() []ImportedSpan {
	return slices.DeleteFunc(slices.Clone(c.Imports), func(span ImportedSpan) bool { return span.Source == "" })
}

// LackingChats tells how many of the chats that were read keep an answer from being complete.
type LackingChats struct {
	Count int `json:"count"`
	Of    int `json:"of"`
	// Latest names the most recently active of them.
	Latest []Chat `json:"latest"`
}

func (c Coverage) String() string {
	if c.Complete {
		return fmt.Sprintf("complete (%s)", c.StopReason)
	}
	return fmt.Sprintf("PARTIAL (%s, %d gaps)", c.StopReason, len(c.Gaps))
}

// StopReason says why an answer goes no further.
type StopReason string

// The stop reasons. Only the first two allow a complete answer.
const (
	PeriodCovered   StopReason = "period_covered"
	StartOfHistory  StopReason = "start_of_history"
	LimitReached    StopReason = "limit_reached"
	TimeBudget      StopReason = "time_budget"
	Cancelled       StopReason = "cancelled"
	NotBackfilled   StopReason = "not_backfilled"
	PhoneNoResponse StopReason = "phone_no_response"
	PhoneDenied     StopReason = "phone_denied"
	NoAnchor        StopReason = "no_anchor"
	StoppedOffline  StopReason = "offline"
	ImportOnly      StopReason = "import_only"
	PastRetention   StopReason = "retention"
	// Selected is the reason of an excerpt that was chosen from a complete period.
	Selected StopReason = "selection"
)

// Gap is a stretch in which messages are, or may be, missing. A zero end is open.
type Gap struct {
	From  time.Time `json:"from,omitzero"`
	To    time.Time `json:"to,omitzero"`
	Cause GapCause  `json:"cause"`
}

type GapCause string

const (
	GapUndecrypted  GapCause = "undecrypted"      // a message arrived and could not be read
	GapNotSynced    GapCause = "not_synced"       // after the archive was last caught up
	GapDisconnected GapCause = "disconnected"     // unlinked, or away for longer than WhatsApp queues messages
	GapSyncing      GapCause = "syncing"          // the phone's history is still arriving
	GapHistoryLost  GapCause = "history_lost"     // part of the phone's history could not be downloaded
	GapNotFetched   GapCause = "not_fetched"      // the phone has not been asked for this stretch
	GapPruned       GapCause = "pruned"           // the owner removed messages from the archive
	GapStatuses     GapCause = "statuses_dropped" // a release that dropped some statuses was receiving
	GapOutsideFiles GapCause = "outside_files"    // no imported file covers this stretch
	GapNotPicked    GapCause = "not_picked"       // a phone's backup has chats that the owner did not import
)

// ImportedSpan is the stretch that one imported file or backup covers.
type ImportedSpan struct {
	From     time.Time `json:"from"`
	To       time.Time `json:"to"`
	SHA256   string    `json:"sha256"`
	Timezone string    `json:"timezone"` // assumed, since an "Export chat" file names none; "" for a backup
	// Source is "" for an "Export chat" file.
	Source BackupSource `json:"source,omitempty"`
}

// Period is the time from From up to, and not including, To. A zero end is open.
type Period struct {
	From time.Time `json:"from,omitzero"`
	To   time.Time `json:"to,omitzero"`
	// Approximate is set if the words that it was read from were vague, or left the year to a guess.
	Approximate bool `json:"approximate,omitempty"`
	// ReadAs says in English what that reading rests on, if the bounds alone do not.
	ReadAs string `json:"read_as,omitempty"`
}

// IsZero reports whether p is all time.
func (p Period) IsZero() bool { return p.From.IsZero() && p.To.IsZero() }

// UnreadFiles counts the files in a search's scope whose content has not been read, and so was not searched.
type UnreadFiles struct {
	Count int `json:"unread_attachments"`
	// AtLeast is set if the scope has too many files to count them all.
	AtLeast bool `json:"unread_attachments_at_least,omitempty"`
}
