package domain

import "time"

// Totals describes the archive as a whole.
type Totals struct {
	Chats    int       `json:"chats"`
	Messages int       `json:"messages"`
	Oldest   time.Time `json:"oldest,omitzero"`
	Newest   time.Time `json:"newest,omitzero"`
	// SyncedAt is the last moment at which the archive was known to be caught up.
	SyncedAt    time.Time `json:"synced_at,omitzero"`
	Undecrypted int       `json:"undecrypted,omitempty"`
}

// IndexProgress is the progress of building the search index.
type IndexProgress struct {
	Percent int `json:"percent"`
}

// Stats counts a chat's messages, notices aside, in local time.
type Stats struct {
	Messages int `json:"messages"`
	FromMe   int `json:"from_me"`
	// Senders counts the people who wrote; Ranking has those who wrote most.
	Senders int           `json:"senders"`
	Ranking []SenderCount `json:"ranking"`
	Types   []TypeCount   `json:"types"`
	// ByHour starts at midnight, and ByWeekday on Monday.
	ByHour    [24]int `json:"by_hour"`
	ByWeekday [7]int  `json:"by_weekday_from_monday"`
	// MyResponse runs from the first unanswered message of others to the owner's next, and
	// TheirResponse the other way round.
	MyResponse    *ResponseTime `json:"my_response,omitempty"`
	TheirResponse *ResponseTime `json:"their_response,omitempty"`
}

// SenderCount is how much one person wrote.
type SenderCount struct {
	Name      string   `json:"name"`
	ContactID PersonID `json:"contact_id,omitempty"`
	Messages  int      `json:"messages"`
}

// TypeCount is how many messages are of one type.
type TypeCount struct {
	Type     MessageType `json:"type"`
	Messages int         `json:"messages"`
}

// ResponseTime sums up how long answers took.
type ResponseTime struct {
	Responses     int   `json:"responses"`
	MedianSeconds int64 `json:"median_seconds"`
	P90Seconds    int64 `json:"p90_seconds"`
}
