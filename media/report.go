package media

import (
	"context"
	"fmt"
	"strings"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/media/extract"
)

// Report is how far a batch has got.
type Report struct {
	// JobID is set only for a batch that took long.
	JobID    domain.JobID   `json:"job_id,omitempty"`
	Status   jobs.Status    `json:"status"`
	Progress *jobs.Progress `json:"progress,omitempty"`
	// Results lacks the messages that were not reached, unless Status is done.
	Results []Result `json:"results"`
	// NextCursor is set by whoever cuts Results to a page.
	NextCursor string        `json:"next_cursor,omitempty"`
	Failure    *domain.Error `json:"failure,omitempty"`
	domain.Advice
}

// Result is the text of one message's attachment.
type Result struct {
	MessageID domain.MessageID `json:"message_id"`
	Text      string           `json:"text"`
	Processor string           `json:"processor,omitempty"`
	// Papers and MorePapers are the message's. They come with the first part of a text.
	Papers     []domain.Paper `json:"documents,omitempty"`
	MorePapers int            `json:"more_documents,omitempty"`
	// NextOffset is where the rest starts, if Text is not the whole text.
	NextOffset int `json:"next_offset,omitempty"`
	// ScannedPages are pictures whose words are not in Text.
	ScannedPages []int         `json:"scanned_pages,omitempty"`
	Note         extract.Note  `json:"note,omitzero"`
	Error        *domain.Error `json:"error,omitempty"`

	// Index is the message's place in its batch, and Offset is how many characters come before Text.
	Index  int `json:"-"`
	Offset int `json:"-"`
}

// report fills in the results that the archive has.
func (l *Library) report(ctx context.Context, batch Batch, report Report) (Report, error) {
	report.Results = []Result{}
	for i, id := range batch.IDs {
		a, reading, err := l.stored(ctx, id)
		result := Result{MessageID: id, Error: batch.failure(id), Index: i, Offset: batch.Offset}
		if batch.Offset == 0 {
			result.Papers, result.MorePapers = a.Papers, a.MorePapers
		}
		switch {
		case ctx.Err() != nil:
			return Report{}, ctx.Err()
		case err != nil:
			result.Error = domain.AsError(err)
		case reading != nil && reading.IsOutdated():
			result.fill(ctx, reading, batch.Language)
			warnOutdated(&result.Note, result.Error)
			result.Error = nil
		case result.Error != nil:
		case reading == nil:
			continue
		default:
			result.fill(ctx, reading, batch.Language)
		}
		report.Results = append(report.Results, result)
	}
	return report, nil
}

// fill gives a result the text of a reading, from its Offset on.
func (r *Result) fill(ctx context.Context, reading *domain.Reading, language string) {
	text := []rune(reading.Text)
	r.Text = string(text[min(r.Offset, len(text)):])
	r.Processor = reading.Processor
	r.ScannedPages = reading.Scans
	r.Note = noteOn(ctx, reading, language)
}

// noteOn adds to a reading's own note what to do about its scanned pages.
func noteOn(ctx context.Context, reading *domain.Reading, language string) (note extract.Note) {
	note.Hint = reading.Note
	if len(reading.Scans) == 0 {
		return note
	}
	note.Hint = strings.TrimSpace(fmt.Sprintf("%s Scanned pages not read as text: %d.", note.Hint, len(reading.Scans)))
	note.Suggest(ShowScans)
	if err := extract.CheckOCR(ctx, language); err != nil {
		problem := domain.AsError(err)
		note.Suggest(InstallOCR, problem.Message, problem.Hint)
		note.Remedies = append(note.Remedies, problem.Remedies...)
	}
	return note
}
