package domain

import "time"

// ChatSummary is a chat in a list.
type ChatSummary struct {
	Chat
	ChatMarks
	LastMessage *MessagePreview `json:"last_message,omitempty"`
	Unread      int             `json:"unread,omitempty"`
	Waiting     *Waiting        `json:"waiting,omitempty"`
	Activity    *Activity       `json:"activity,omitempty"`
	Inbox       []InboxItem     `json:"inbox,omitempty"`
}

// MessagePreview is the start of a message.
type MessagePreview struct {
	ID      MessageID   `json:"message_id"`
	Time    time.Time   `json:"time"`
	Sender  string      `json:"sender"`
	FromMe  bool        `json:"from_me"`
	Type    MessageType `json:"type"`
	Text    string      `json:"text"`
	Deleted bool        `json:"deleted,omitempty"`
	// Transcript is the start of what a machine has made of the attachment.
	Transcript string `json:"transcript,omitempty"`
}

// Waiting is what the owner has not answered.
type Waiting struct {
	Since    time.Time `json:"since"`
	Messages int       `json:"messages"`
}

// Activity sums up a chat over a period.
type Activity struct {
	Messages int `json:"messages"`
	FromMe   int `json:"from_me"`
	// ToMe counts the messages that mention or answer the owner.
	ToMe       int           `json:"to_me,omitempty"`
	TopSenders []SenderCount `json:"top_senders"`
	// Earlier holds the messages just before the last one, oldest first.
	Earlier []MessagePreview `json:"earlier,omitempty"`
}

// InboxItem is a message that waits for the assistant.
type InboxItem struct {
	Message
	// Skipped counts its sender's other requests that came within the cooldown, and were not queued.
	Skipped int `json:"skipped,omitempty"`
}

// ChatInfo is what is known about a chat besides its messages.
type ChatInfo struct {
	ChatMarks
	Description string `json:"description,omitempty"`
	// TimerSeconds is the life of disappearing messages; 0 when they are off.
	TimerSeconds int  `json:"timer_seconds,omitempty"`
	AdminsOnly   bool `json:"admins_only,omitempty"`
	// Messages, Oldest and Newest describe what the archive holds of the chat.
	Messages int       `json:"message_count"`
	Oldest   time.Time `json:"oldest,omitzero"`
	Newest   time.Time `json:"newest,omitzero"`
}
