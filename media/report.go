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
	Hint       string        `json:"hint,omitempty"`
}

// Result is what was made of one message's attachment.
type Result struct {
	MessageID domain.MessageID `json:"message_id"`
	Text      string           `json:"text"`
	Processor string           `json:"processor,omitempty"`
	// NextOffset is where to go on, when Text is not the end of it.
	NextOffset int `json:"next_offset,omitempty"`
	// ScannedPages are pictures whose words are not in Text.
	ScannedPages []int         `json:"scanned_pages,omitempty"`
	Note         string        `json:"note,omitempty"`
	Error        *domain.Error `json:"error,omitempty"`

	// Index is the message's place in its batch, and Offset that of Text in the whole text, in characters.
	Index  int `json:"-"`
	Offset int `json:"-"`
}

// report fills in the results that the archive has.
func (l *Library) report(ctx context.Context, batch Batch, report Report) (Report, error) {
	report.Results = []Result{}
	for i, id := range batch.IDs {
		_, reading, err := l.stored(ctx, id)
		result := Result{MessageID: id, Error: batch.failure(id), Index: i, Offset: batch.Offset}
		switch {
		case ctx.Err() != nil:
			return Report{}, ctx.Err()
		case err != nil:
			result.Error = domain.AsError(err)
		case result.Error != nil:
		case reading == nil:
			continue
		default:
			text := []rune(reading.Text)
			result.Text = string(text[min(batch.Offset, len(text)):])
			result.Processor, result.Note, result.ScannedPages = reading.Processor, reading.Note, reading.Scans
			if len(reading.Scans) > 0 {
				result.Note = strings.TrimSpace(result.Note + " " + scansNote(ctx, reading.Scans, batch.Language))
			}
		}
		report.Results = append(report.Results, result)
	}
	return report, nil
}

func scansNote(ctx context.Context, scans []int, language string) string {
	note := fmt.Sprintf("Scanned pages not read as text: %d. whatsapp_understand shows them as pictures, given this message_id alone and page.", len(scans))
	if err := extract.CheckOCR(ctx, language); err != nil {
		note += fmt.Sprintf(" There is no OCR: %v. %s", domain.AsError(err).Message, domain.AsError(err).Hint)
	}
	return note
}
