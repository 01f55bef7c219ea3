package exports

import (
	"cmp"

	"wamcp/domain"
)

const (
	defaultMessages = 1_000_000
	maxMessages     = 10_000_000
	defaultSeconds  = 300
	maxSeconds      = 86_400
	minPartMB       = 0.01
	maxPartMB       = 100_000
)

// Request is what to export.
type Request struct {
	// ExportID is chosen when the job starts, so that every attempt at it has the same folder.
	ExportID domain.ExportID `json:"export_id"`
	Chat     domain.ChatID   `json:"chat_id"`
	// PeriodText is what Period was read from, to be read anew when the export is repeated.
	PeriodText string        `json:"period_text,omitempty"`
	Period     domain.Period `json:"period"`
	Format     Format        `json:"format"`
	Backfill   bool          `json:"backfill"`
	// IncludeMedia defaults to [FormatInfo.IncludesMedia].
	IncludeMedia *bool `json:"include_media,omitempty"`
	Transcribe   bool  `json:"transcribe,omitempty"`
	MaxMessages  int   `json:"max_messages"`
	// MaxSeconds bounds each stage before writing. What has come by then is written.
	MaxSeconds int `json:"max_seconds"`
	// MaxPartMB, if set, bounds the size of each document, in millions of bytes.
	MaxPartMB float64 `json:"max_part_mb,omitempty"`
	// Participants says whom a group's export lists. Empty means its authors.
	Participants domain.Listing `json:"participants,omitempty"`
	// AttachJSON puts the JSON export inside a PDF. Other formats ignore it.
	AttachJSON bool `json:"attach_json,omitempty"`
}

// IncludesMedia reports whether the export bundles the original files.
func (r Request) IncludesMedia() bool {
	if r.IncludeMedia == nil {
		return r.Format.info().IncludesMedia
	}
	return *r.IncludeMedia
}

// isSameAs reports whether two requests ask for the same files. The same words count as the same period,
// though a period such as "últimas 2 horas" moves with the clock.
func (r Request) isSameAs(other Request) bool {
	samePeriod := r.PeriodText == other.PeriodText || r.Period.From.Equal(other.Period.From) && r.Period.To.Equal(other.Period.To)
	rest := func(r Request) Request {
		r.ExportID, r.PeriodText, r.Period, r.IncludeMedia = "", "", domain.Period{}, nil
		r.Participants = cmp.Or(r.Participants, domain.ListAuthors)
		return r
	}
	return samePeriod && r.IncludesMedia() == other.IncludesMedia() && rest(r) == rest(other)
}

// complete gives zero bounds their defaults, and refuses those that are out of range.
func (r *Request) complete() (err error) {
	r.MaxMessages = cmp.Or(r.MaxMessages, defaultMessages)
	r.MaxSeconds = cmp.Or(r.MaxSeconds, defaultSeconds)
	partFits := r.MaxPartMB == 0 || r.MaxPartMB >= minPartMB && r.MaxPartMB <= maxPartMB
	switch {
	case r.MaxMessages > maxMessages:
		return domain.Errorf(domain.TooLarge, "an export holds at most %d messages", maxMessages).WithHint("Lower max_messages, or export period by period.")
	case r.MaxSeconds > maxSeconds:
		return domain.Errorf(domain.InvalidRequest, "max_seconds is at most %d", maxSeconds).WithHint("Lower it; a later export goes on from where this one stops.")
	case !partFits:
		return domain.Errorf(domain.InvalidRequest, "max_part_mb must be from %g to %d", minPartMB, maxPartMB).WithHint("Leave it out for no limit.")
	case r.Participants != "" && r.Participants != domain.ListAuthors && r.Participants != domain.ListAll:
		return domain.Errorf(domain.InvalidRequest, "participants must be authors or all").WithHint("Leave it out to list only those who wrote.")
	}
	r.Format, err = parseFormat(string(r.Format))
	return err
}

// Result is a finished export, as its job's record stores it. Paths there start from the export's folder.
type Result struct {
	ExportID domain.ExportID `json:"export_id"`
	// Files has the document or its volumes first, and the manifest last.
	Files []File `json:"files"`
	Totals
}

// Totals say what an export holds, and what it lacks.
type Totals struct {
	// MoreFiles counts the files that only the manifest lists.
	MoreFiles    int                 `json:"more_files,omitempty"`
	Volumes      int                 `json:"volumes,omitempty"`
	MessageCount int                 `json:"message_count"`
	Coverage     domain.Coverage     `json:"coverage"`
	Originals    *domain.Originals   `json:"originals,omitempty"`
	Transcripts  *domain.Transcripts `json:"transcripts,omitempty"`
	// TranscriptProblems are the first distinct causes of skipped transcripts, with their fixes.
	TranscriptProblems []*domain.Error `json:"transcript_problems,omitempty"`
	// MissingGlyphs are characters that a PDF shows as boxes, because no font has them.
	MissingGlyphs []string `json:"missing_glyphs,omitempty"`
}
