package importer

import (
	"context"
	"fmt"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/importer/source"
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
	// Updated counts the duplicates that brought an attachment, an edit, a deletion or votes, or that had been misread.
	Updated int `json:"updated"`
	// Reattributed counts the messages of earlier imports that proved to be somebody else's.
	Reattributed int `json:"reattributed"`
	// Moved counts the messages that an earlier import of the file had read in another time zone.
	Moved int `json:"moved,omitempty"`

	DateOrder    source.DateOrder `json:"date_order"`
	DateEvidence string           `json:"date_evidence"`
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

// Sender is a name that wrote in the file.
type Sender struct {
	Name     string `json:"name"`
	Messages int    `json:"messages"`
	IsMe     bool   `json:"is_me,omitempty"`
	// Matched is set for a sender identified as a person on WhatsApp.
	Matched bool `json:"matched,omitempty"`
}

// warn adds a warning once, however many passes over the file give it.
func (r *Result) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}

// report completes the result.
func (imp *chatImport) report(ctx context.Context) error {
	r, file, span := &imp.result, imp.file, imp.coveredSpan()
	r.NewChat = imp.destination.ID == ""
	r.Duplicates = file.Count - r.Imported - r.TooOld
	r.Timezone, r.SHA256 = imp.rules.Zone.String(), file.SHA256
	r.DateOrder, r.DateEvidence = file.DateOrder, file.DateEvidence
	r.Span = domain.Period{From: time.Unix(span.Start, 0).In(imp.rules.Zone), To: time.Unix(span.Stop, 0).In(imp.rules.Zone)}
	r.Warnings = append([]string{}, r.Warnings...)

	if imp.from == "" && len(r.Senders) > 0 && !slices.ContainsFunc(r.Senders, func(s Sender) bool { return s.IsMe }) {
		r.warn("No message is marked as yours. %s", say(imp.voice, GiveOwnerName))
	}
	if r.TooOld > 0 {
		r.warn("%d message(s) were left out, being older than the setting retention_days allows.", r.TooOld)
	}
	if n := r.Attachments.Missing; n > 0 {
		r.warn("%d attachment(s) named in the text are not in the export. Import the whole zip to add them.", n)
	}
	for _, warning := range file.Warnings {
		r.warn("%s", warning)
	}
	if file.Latest.After(imp.Now()) {
		r.warn("An entry is dated in the future, which suggests a wrong time zone or date order, or a pasted line.")
	}
	if !imp.rules.Readable.IsAll() && !slices.Contains(imp.rules.Readable.IDs(), r.ChatID) {
		r.warn("The chat is not in read_allow, so an assistant cannot read it yet.")
	}
	return imp.Gate.ReadUnrestricted(ctx, func(reader *archive.Reader) error {
		chat, err := reader.Destination(r.ChatID)
		r.Name = chat.Name
		return err
	})
}
