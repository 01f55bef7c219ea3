package exports

import (
	"cmp"
	"reflect"

	"wamcp/domain"
	"wamcp/exports/timestamp"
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
	// Exactly one of Chat, Dossier and AllChats is set. A dossier's chats come in the order given.
	Chat     domain.ChatID   `json:"chat_id,omitempty"`
	Dossier  []domain.ChatID `json:"dossier,omitempty"`
	AllChats bool            `json:"all_chats,omitempty"`
	Selection
	Redact RedactionRules `json:"redact,omitzero"`
	// Types and Extensions, if set, say which attachments the format [Files] takes.
	Types      []domain.MessageType `json:"types,omitempty"`
	Extensions []string             `json:"extensions,omitempty"`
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
	// WordsErased is set once a purge has taken out Query and the texts to redact. The request cannot be repeated then.
	WordsErased bool `json:"words_erased,omitempty"`
	// Name, if set, is the document's file name. A repetition does not keep it.
	Name string `json:"name,omitempty"`
	// Zip also packs all the files in one.
	Zip bool `json:"zip,omitempty"`
	// Timestamp has the authority of the settings stamp the manifest.
	Timestamp bool `json:"timestamp,omitempty"`
	// Sign is set if each PDF is to be signed. A repetition does not keep it.
	Sign bool `json:"sign,omitempty"`
}

// Selection makes an export an excerpt: of the messages with some IDs, or else of those that have Query and are from any of Senders.
type Selection struct {
	MessageIDs []domain.MessageID `json:"message_ids,omitempty"`
	Query      string             `json:"query,omitempty"`
	Senders    []domain.PersonID  `json:"senders,omitempty"`
	// Context adds so many messages before and after each.
	Context int `json:"context,omitempty"`
}

// IsExcerpt reports whether only chosen messages are exported.
func (s Selection) IsExcerpt() bool {
	return len(s.MessageIDs) > 0 || s.Query != "" || len(s.Senders) > 0
}

// Chats lists the chats that the request names. It is empty for [Request.AllChats].
func (r Request) Chats() []domain.ChatID {
	if r.Chat != "" {
		return []domain.ChatID{r.Chat}
	}
	return r.Dossier
}

// isCollection reports whether the export is a folder for each chat with an index, and not one document.
func (r Request) isCollection() bool { return r.AllChats || r.Format == Files }

// IncludesMedia reports whether the export bundles the original files.
func (r Request) IncludesMedia() bool {
	if r.IncludeMedia == nil {
		return r.Format.info().IncludesMedia && r.Redact.IsZero() // attachments cannot be redacted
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
	return samePeriod && r.IncludesMedia() == other.IncludesMedia() && reflect.DeepEqual(rest(r), rest(other))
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
	// Chats is set for an export of several. It has the first [listedChats], and MoreChats counts the others.
	Chats     []ChatTotals      `json:"chats,omitempty"`
	MoreChats int               `json:"more_chats,omitempty"`
	Excerpt   *domain.Excerpt   `json:"selection,omitempty"`
	Redaction *domain.Redaction `json:"redaction,omitempty"`
	// Timestamp is that of the manifest, if one was asked for. Its file comes just before the manifest.
	Timestamp *timestamp.Check `json:"timestamp,omitempty"`
	// MissingGlyphs are characters that a PDF shows as boxes, because no font has them.
	MissingGlyphs []string `json:"missing_glyphs,omitempty"`
}

// listedChats is how many chats a result names.
const listedChats = 20

// ChatTotals say what an export of several chats holds of one.
type ChatTotals struct {
	domain.Chat
	MessageCount int               `json:"message_count"`
	Complete     bool              `json:"complete"`
	StopReason   domain.StopReason `json:"stop_reason"`
}

// Coverage has no more of the chat's coverage than its verdict and its reason.
func (c ChatTotals) Coverage() domain.Coverage {
	return domain.Coverage{Complete: c.Complete, StopReason: c.StopReason}
}

// addChat lists a chat, or only counts it if the list is full.
func (t *Totals) addChat(s domain.Section) {
	if len(t.Chats) == listedChats {
		t.MoreChats++
		return
	}
	t.Chats = append(t.Chats, ChatTotals{s.Chat, s.MessageCount, s.Coverage.Complete, s.Coverage.StopReason})
}
