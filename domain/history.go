package domain

import "time"

// HistoryKind is the part of the phone's history that a blob belongs to. The archive stores these words.
type HistoryKind string

const (
	HistoryBootstrap HistoryKind = "bootstrap"
	HistoryRecent    HistoryKind = "recent"
	HistoryFull      HistoryKind = "full"
	HistoryOnDemand  HistoryKind = "on_demand"
	HistoryOther     HistoryKind = "other" // names, statuses, settings
)

// HistoryBlob announces a piece of history that waits to be downloaded.
type HistoryBlob struct {
	ID       string // of the announcing message
	Kind     HistoryKind
	Order    int    // from 1 within Kind; 0 if not stated
	Progress int    // percent of Kind; 0 if not stated
	Request  string // for on-demand history, the ID of the request answered, if stated
	Ticket   []byte // read only by the adapter
	// At is when the blob was announced, by WhatsApp's clock.
	At time.Time
	// Replaces is the ID of a blob that this one uploads again, if stated.
	Replaces string
}

// History is what a blob says about its own extent.
type History struct {
	// Partial is set when more batches of the blob follow. The last has the extent of them all.
	Partial bool
	// Denied is set when the phone refuses access to older history.
	Denied bool
	Chats  []HistoryChat
}

// HistoryChat is the extent of one conversation in a blob.
type HistoryChat struct {
	Chat Address
	// Oldest and Newest are the times of its entries, those that give no row included.
	// They are zero if none has a time that can be right.
	Oldest, Newest time.Time
	// Start is set when the phone says that nothing older exists, which it also says when that is not so.
	Start bool
	// Denied is set when the phone says that older messages exist and are withheld.
	Denied bool
}

// Sync is the progress of the history that the phone sends after linking.
type Sync struct {
	Stage   HistoryKind `json:"stage,omitempty"`
	Percent int         `json:"percent,omitempty"`
	// Done, Pending and Lost count pieces of history.
	Done        int       `json:"pieces_done"`
	Pending     int       `json:"pieces_pending"`
	Lost        int       `json:"pieces_lost,omitempty"`
	LastPieceAt time.Time `json:"last_piece_at,omitzero"`

	// Skipped is set when a piece has come before one that precedes it.
	Skipped bool `json:"-"`
}

// Whole reports whether the history received so far has no hole in it.
func (s Sync) Whole() bool { return s.Pending == 0 && s.Lost == 0 && !s.Skipped }

// NamesEveryChat reports whether history has come, and none is missing that could hold an unknown chat.
func (s Sync) NamesEveryChat() bool { return s.Done > 0 && s.Whole() }

// IsUnderWay reports whether the phone has said that more pieces are to come.
func (s Sync) IsUnderWay() bool { return s.Percent > 0 && s.Percent < 100 }

// Bundle announces the recent messages of a group that a member shared when the owner joined.
type Bundle struct {
	Key    // of the announcing message
	Time   time.Time
	Ticket []byte // read only by the adapter
}

// RawMessage is an unsupported message as it was stored, for a later release to read again.
type RawMessage struct {
	Key
	Time time.Time
	Raw  []byte
}
