package importer

import (
	"context"
	"fmt"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/dedup"
	"wamcp/domain/service/importer/chatfile"
	"wamcp/domain/store/archive"
)

// Result says what an import did, and on what assumptions.
type Result struct {
	ChatID domain.ChatID `json:"chat_id"`
	Name   string        `json:"name"`
	// NewChat is false where the file was added to a chat that the archive had.
	NewChat bool `json:"new_chat"`
	// Imported, Duplicates and TooOld add up to the file's entries, notices included.
	Imported   int `json:"imported"`
	Duplicates int `json:"duplicates"`
	TooOld     int `json:"too_old,omitempty"`
	// Updated counts the duplicates that brought an attachment, an edit, a deletion or votes.
	Updated int `json:"updated"`
	// Reattributed counts the messages of earlier imports that proved to be somebody else's.
	Reattributed int `json:"reattributed"`
	// Moved counts the messages that an earlier import of the file had read in another time zone.
	Moved int `json:"moved,omitempty"`

	DateOrder    chatfile.DateOrder `json:"date_order"`
	DateEvidence string             `json:"date_evidence"`
	// Timezone is assumed: the file names none.
	Timezone string        `json:"timezone"`
	Span     domain.Period `json:"span"`
	SHA256   string        `json:"sha256"`

	Attachments Attachments `json:"attachments"`
	Senders     []Sender    `json:"senders"`
	Warnings    []string    `json:"warnings"`
}

// Attachments counts the file's messages with media.
type Attachments struct {
	// Stored were in the export.
	Stored int `json:"stored"`
	// Missing are named by the text and absent from the export.
	Missing int `json:"missing"`
	// Omitted were left out by the phone.
	Omitted int `json:"omitted"`
}

func (a *Attachments) count(named, found bool) {
	switch {
	case found:
		a.Stored++
	case named:
		a.Missing++
	default:
		a.Omitted++
	}
}

// Sender is a name that wrote in the file.
type Sender struct {
	Name     string `json:"name"`
	Messages int    `json:"messages"`
	IsMe     bool   `json:"is_me,omitempty"`
	// Matched is set for somebody recognised as a person whom WhatsApp has told of.
	Matched bool `json:"matched,omitempty"`
}

func (r *Result) warn(format string, args ...any) {
	// A pass over the file may be repeated.
	if warning := fmt.Sprintf(format, args...); !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}

func (r *Result) describeSenders(senders []chatfile.Sender, c *cast) {
	r.Senders = []Sender{}
	for i, sender := range senders {
		label := c.sender(i)
		isMe := label.Person == dedup.Owner
		r.Senders = append(r.Senders, Sender{Name: sender.Name, Messages: sender.Messages, IsMe: isMe, Matched: label.Identified && !isMe})
	}
}

// report completes the result.
func (j *job) report(ctx context.Context) error {
	r, file, span := &j.result, j.file, j.vouchedSpan()
	r.NewChat, r.Duplicates = j.destination.ID == "", file.Count-r.Imported-r.TooOld
	r.DateOrder, r.DateEvidence, r.Timezone, r.SHA256 = file.DateOrder, file.DateEvidence, j.view.Zone.String(), file.SHA256
	r.Span = domain.Period{From: time.Unix(span.Start, 0).In(j.view.Zone), To: time.Unix(span.Stop, 0).In(j.view.Zone)}
	r.Warnings = append([]string{}, r.Warnings...)

	if j.from == "" && len(r.Senders) > 0 && !slices.ContainsFunc(r.Senders, func(s Sender) bool { return s.IsMe }) {
		r.warn("No message is marked as yours. If you wrote in this chat, import the file again with --me NAME.")
	}
	if r.TooOld > 0 {
		r.warn("%d message(s) were left out, being older than the setting retention_days allows.", r.TooOld)
	}
	if n := r.Attachments.Missing; n > 0 {
		r.warn("%d attachment(s) named in the text are not in the export. Import the whole zip to add them.", n)
	}
	if n := file.SkippedLines; n > 0 {
		r.warn("%d line(s) before the first message were skipped.", n)
	}
	if n := file.QuotedEntries; n > 0 {
		r.warn("%d line(s) look like messages in another format, and were kept as part of the message above. If the file joins several exports, import each on its own.", n)
	}
	if n := file.Leaps; n > 0 {
		r.warn("The dates go back by more than a day %d time(s), first on line %d. A dated line that somebody pasted into a message there has become an entry of its own.", n, file.LeapLine)
	}
	if file.Latest.After(j.Now()) {
		r.warn("An entry is dated in the future, which suggests a wrong time zone or date order, or a pasted line.")
	}
	if !j.view.Allow.IsAll() && !slices.Contains(j.view.Allow.IDs(), r.ChatID) {
		r.warn("The chat is not in read_allow, so an assistant cannot read it yet.")
	}
	return j.Gate.ReadUnrestricted(ctx, func(reader *archive.Reader) error {
		chat, err := reader.Destination(r.ChatID)
		r.Name = chat.Name
		return err
	})
}
