package exports

import (
	"context"
	"slices"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
	"wamcp/domain/text"
)

// A preview shows so many messages, and so many characters of each.
const (
	previewMessages = 50
	previewText     = 200
)

// Preview is what an export would hold of the archive as it stands.
type Preview struct {
	DryRun bool          `json:"dry_run"`
	Chat   domain.Chat   `json:"chat,omitzero"`
	Period domain.Period `json:"period"`
	Totals
	// Attachments counts the messages with a file, if the export would bundle those.
	Attachments int `json:"attachments,omitempty"`
	// Messages has the first of an excerpt's messages, or of the files, not redacted. MoreMessages counts those that follow.
	Messages     []domain.Entry `json:"messages,omitempty"`
	MoreMessages int            `json:"more_messages,omitempty"`
	domain.Advice
}

// Preview shows what [Service.Start] would select. It writes nothing, and does not ask the phone.
func (s *Service) Preview(ctx context.Context, selectors Selectors, request Request) (Preview, error) {
	return s.PreviewAfter(ctx, selectors, request, 0)
}

// PreviewAfter is [Service.Preview] with the messages that follow a document's first skip. A collection always shows its first.
func (s *Service) PreviewAfter(ctx context.Context, selectors Selectors, request Request, skip int) (preview Preview, err error) {
	if request, err = s.resolve(ctx, selectors, request); err != nil {
		return Preview{}, err
	}
	err = s.cfg.History.Read(ctx, func(r *archive.Reader, at history.Moment) error {
		preview = Preview{DryRun: true, Period: shownPeriod(request.Period, r.Zone())}
		if request.isCollection() {
			return request.previewCollection(r, at, &preview)
		}
		return request.previewDocument(r, at, skip, &preview)
	})
	preview.Hint = preview.hint(request)
	return preview, err
}

func (r Request) previewDocument(reader *archive.Reader, at history.Moment, skip int, preview *Preview) error {
	selected, err := r.selectIn(reader, r.Chats())
	if err != nil {
		return err
	}
	head, err := r.newHeading(reader, selected, at, nil)
	if err != nil {
		return err
	}
	preview.Chat = head.Chat
	preview.setTotals(head, 0)
	if r.IncludesMedia() {
		wanted, err := listAttached(selected.messages(reader))
		if err != nil {
			return err
		}
		preview.Attachments = len(wanted)
	}
	if !r.IsExcerpt() {
		return nil
	}
	skip = min(max(skip, 0), head.MessageCount)
	for e, err := range selected.entries(reader, skip, previewMessages) {
		if err != nil {
			return err
		}
		preview.add(*e)
	}
	preview.MoreMessages = head.MessageCount - skip - len(preview.Messages)
	return nil
}

// add shows the start of a message, with no more than tells what it is.
func (p *Preview) add(e domain.Entry) {
	short := domain.Message{
		ID: e.ID, ChatID: e.ChatID, ChatName: e.ChatName, ChatKind: e.ChatKind, Time: e.Time, Sender: e.Sender, FromMe: e.FromMe, Type: e.Type,
		Text: text.Excerpt(e.Text, previewText), Transcript: text.Excerpt(e.Transcript, previewText), Deleted: e.Deleted,
	}
	short.Media = e.Media
	short.Truncated = len([]rune(e.Text)) > previewText
	short.TranscriptTruncated = len([]rune(e.Transcript)) > previewText
	p.Messages = append(p.Messages, domain.Entry{Number: e.Number, Message: short, OmittedBefore: e.OmittedBefore, OmittedAfter: e.OmittedAfter, IsContext: e.IsContext})
}

func (p Preview) hint(request Request) string {
	hint := "Nothing was written."
	if p.MessageCount == 0 && request.IsExcerpt() {
		hint += " No message matches. A message needs all the words, and no typo is corrected."
	}
	isWhole := slices.Contains([]domain.StopReason{domain.Selected, domain.PeriodCovered, domain.StartOfHistory}, p.Coverage.StopReason)
	if request.Backfill && len(request.MessageIDs) == 0 && !isWhole {
		hint += " The export first asks the phone for older messages, and may then hold more."
	}
	if !request.Redact.IsZero() && len(p.Messages) > 0 {
		hint += " These messages are shown without the redaction."
	}
	return hint
}
