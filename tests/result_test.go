package tests

import (
	"encoding/json"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// These types spell out the published names again, so that a renamed field fails a test.

// result has the commonly used fields of every tool's result, and of a JSON export. See [as] for the others.
type result struct {
	raw     string
	content []mcp.Content

	Error      *toolError `json:"error"`
	Hint       string     `json:"hint"`
	Period     period     `json:"period"`
	Coverage   coverage   `json:"coverage"`
	NextCursor string     `json:"next_cursor"`

	Connection string `json:"connection"`
	Problem    string `json:"problem"`
	Account    person `json:"account"`
	Archive    struct {
		Chats, Messages int
	} `json:"archive"`
	Sync struct {
		Pending int `json:"pieces_pending"`
	} `json:"sync"`

	Chat         chat      `json:"chat"`
	Chats        []chat    `json:"chats"`
	Contacts     []person  `json:"contacts"`
	Participants []person  `json:"participants"`
	Message      message   `json:"message"`
	Messages     []message `json:"messages"`
	Before       []message `json:"before"`
	After        []message `json:"after"`

	Status       string `json:"status"`
	JobID        string `json:"job_id"`
	ExportID     string `json:"export_id"`
	Format       string `json:"format"`
	Files        []file `json:"files"`
	MessageCount int    `json:"message_count"`
	file

	ActionID           string   `json:"action_id"`
	Target             chat     `json:"target"`
	Preview            string   `json:"preview"`
	Warnings           []string `json:"warnings"`
	ConfirmationPhrase string   `json:"confirmation_phrase"`
	NeedsApproval      bool     `json:"needs_approval"`
	Sent               bool     `json:"sent"`
	Replayed           bool     `json:"replayed"`
	Delivery           string   `json:"delivery"`
	Reason             string   `json:"reason"`
	MessageID          string   `json:"message_id"`

	Settings map[string]string `json:"settings"`
}

// as decodes JSON, such as a result's raw text, into a type of the test's own.
func as[T any](w *world, text string) (value T) {
	w.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		w.Fatalf("%v in %.500s", err, text)
	}
	return value
}

type toolError struct {
	Code       string `json:"code"`
	Message    string `json:"message"`
	Hint       string `json:"hint"`
	Candidates []chat `json:"candidates"`
}

type period struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

type coverage struct {
	period
	Complete   bool      `json:"complete"`
	StopReason string    `json:"stop_reason"`
	SyncedAt   time.Time `json:"synced_at"`
	Gaps       []struct {
		period
		Cause string `json:"cause"`
	} `json:"gaps"`
}

// verdict is "complete period_covered", "partial offline" and so on.
func (c coverage) verdict() string {
	if c.Complete {
		return "complete " + c.StopReason
	}
	return "partial " + c.StopReason
}

type chat struct {
	ID          string  `json:"chat_id"`
	Name        string  `json:"name"`
	Kind        string  `json:"kind"`
	Phone       string  `json:"phone"`
	Unread      int     `json:"unread"`
	LastMessage message `json:"last_message"`
}

type person struct {
	ID         string `json:"contact_id"`
	Name       string `json:"name"`
	NameSource string `json:"name_source"`
	Phone      string `json:"phone"`
	Admin      bool   `json:"admin"`
}

type message struct {
	ID        string    `json:"message_id"`
	ChatID    string    `json:"chat_id"`
	Time      time.Time `json:"time"`
	Sender    string    `json:"sender"`
	SenderID  string    `json:"sender_id"`
	FromMe    bool      `json:"from_me"`
	Type      string    `json:"type"`
	Text      string    `json:"text"`
	Truncated bool      `json:"truncated"`
	ReplyTo   string    `json:"reply_to"`
	Edited    bool      `json:"edited"`
	Deleted   bool      `json:"deleted"`
	Forwarded bool      `json:"forwarded"`
	Reactions []struct {
		Emoji  string `json:"emoji"`
		Sender string `json:"sender"`
	} `json:"reactions"`
}

func texts(messages []message) (all []string) {
	for _, m := range messages {
		all = append(all, m.Text)
	}
	return all
}

type file struct {
	Path   string `json:"path"`
	URL    string `json:"url"`
	Mime   string `json:"mime"`
	Bytes  int    `json:"bytes"`
	SHA256 string `json:"sha256"`
}
