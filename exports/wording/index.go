package wording

import (
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/text"
)

// The columns of the index of an export with a folder for each chat.
const (
	ChatColumn      text.Message = "Chat ## column"
	PhoneColumn     text.Message = "Phone ## column"
	KindColumn      text.Message = "Type ## column"
	FolderColumn    text.Message = "Folder ## column"
	FileColumn      text.Message = "File ## column"
	MessagesColumn  text.Message = "Messages ## column"
	IncludedColumn  text.Message = "Attachments ## column"
	MissingColumn   text.Message = "Missing attachments ## column"
	CoverageColumn  text.Message = "Coverage ## column"
	ReasonColumn    text.Message = "Reason ## column"
	NotesColumn     text.Message = "Notes ## column"
	SenderColumn    text.Message = "Sender ## column"
	TimeColumn      text.Message = "Time ## column"
	NameColumn      text.Message = "Original name ## column"
	BytesColumn     text.Message = "Bytes ## column"
	HashColumn      text.Message = "SHA-256 ## column"
	ChatIDColumn    text.Message = "Chat ID ## column"
	MessageIDColumn text.Message = "Message ID ## column"
)

// IndexName starts the name of an index, and of its zip.
func (w Words) IndexName(isOfFiles bool) string {
	return w.either(isOfFiles, "files ## an index's name", "chats ## an index's name")
}

// WholeExport stands in the place of a chat's name, in the row that speaks for all.
func (w Words) WholeExport() string { return w.T("(whole export)") }

// Extent is a coverage in one word.
func (w Words) Extent(c domain.Coverage) string {
	if c.StopReason == domain.Selected {
		return w.T("selection ## coverage")
	}
	return w.either(c.Complete, "complete ## coverage", "partial ## coverage")
}

// FileKind names a type of message that has a file.
func (w Words) FileKind(kind domain.MessageType) string {
	if kind == domain.StickerMessage {
		return w.T("Sticker")
	}
	return w.T(mediaKinds[kind])
}

// NamelessFile is the name, without an extension, of a file that came with none.
func (w Words) NamelessFile(kind domain.MessageType, sent time.Time) string {
	return sent.Format("2006-01-02 15h04m05 ") + w.FileKind(kind)
}

// WhyMissing says why a file is not in an export. detail is the text of an error, or "".
func (w Words) WhyMissing(absence domain.Absence, detail string) string {
	return Join(w.Attachment("", absence, ""), text.Translate(w.lang, detail))
}

// MissingFiles points from a chat's row to the list of the missing.
func (w Words) MissingFiles(n int) string {
	return w.Count(n, "1 attachment could not be had: see the list of the missing.", "%s attachments could not be had: see the list of the missing.")
}

// ChatNotes are what an index says of a chat besides its figures. A whole one, in one volume, has none.
func (w Words) ChatNotes(c domain.Coverage, isEmpty bool, volumes int) (lines []string) {
	if isEmpty {
		lines = append(lines, w.T("Nothing was found to export, but there may have been something."))
	}
	if c.MayLack() {
		if c.StopReason != domain.PeriodCovered && c.StopReason != domain.StartOfHistory {
			lines = append(lines, w.Ending(c))
		}
		if covered := (domain.Period{From: c.From, To: c.To}); !covered.IsZero() {
			lines = append(lines, w.T(CoveredLabel)+": "+w.Period(covered))
		}
		for _, gap := range c.Gaps {
			lines = append(lines, w.T(GapsLabel)+": "+w.Span(gap.From, gap.To)+": "+w.GapCause(gap.Cause))
		}
	}
	if volumes > 1 {
		lines = append(lines, w.T("The document has %d volumes.", volumes))
	}
	return lines
}

// Scope is what an export with a folder for each chat takes.
type Scope struct {
	AllChats bool
	// IsRestricted is set if some chats may not be read, and HasIdleImports if an imported one has nothing to export.
	IsRestricted, HasIdleImports bool
	// IsOfFiles is set if it has only the attachments of Types and, if there are any, of Extensions.
	IsOfFiles  bool
	Types      []domain.MessageType
	Extensions []string
}

// IndexSummary is what an index says of the whole export, a line at a time. head has no chat.
func (w Words) IndexSummary(head domain.Heading, scope Scope) (lines []string) {
	add := func(line string) {
		if line != "" {
			lines = append(lines, text.OneLine(line))
		}
	}
	add(w.either(scope.IsOfFiles, "Attachments of WhatsApp conversations, in a folder for each", "Copies of WhatsApp conversations, in a folder for each"))
	add(w.Verdict(head.Coverage) + ". " + w.Coverage(head.Coverage))
	if lacking := head.Coverage.Lacking; lacking != nil {
		add(w.T("Chats with partial coverage: %s of %s.", w.Number(lacking.Count), w.Number(lacking.Of)))
	}
	add(w.tIf(scope.AllChats, "Direct chats and groups are exported. Statuses and channels are not."))
	add(w.tIf(scope.AllChats && scope.IsRestricted, "The account's owner has limited which chats may be read, and this speaks only for those."))
	add(w.T("A chat with nothing to export has no folder, and is listed only if its coverage is partial."))
	add(w.tIf(scope.HasIdleImports, "A chat that was imported from a file, and has nothing to export, does not count towards the whole's coverage."))
	if excerpt := head.Excerpt; excerpt != nil {
		add(joinWith(" ", w.T("This is a selection of messages")+".", w.Rule(excerpt), w.context(excerpt.Context), w.unsearched(excerpt.Unread)))
	}
	add(w.Redacted(head))
	var kinds []string
	for _, kind := range scope.Types {
		kinds = append(kinds, w.FileKind(kind))
	}
	add(when(len(kinds) > 0, w.T("Types of attachment: %s", strings.Join(kinds, ", "))))
	add(when(len(scope.Extensions) > 0, w.T("Extensions: %s", strings.Join(scope.Extensions, ", "))))
	for _, fact := range w.Facts(head) {
		if fact.Label == ChatLabel || scope.IsOfFiles && fact.Label == MessagesLabel {
			continue
		}
		for _, value := range fact.Values {
			add(w.T(fact.Label) + ": " + value)
		}
	}
	add(w.Origin(head.Coverage))
	add(w.ChosenNames())
	for _, note := range w.Endnotes(head) {
		add(note.Title)
		for _, line := range note.Lines {
			add(line.Text)
		}
	}
	return lines
}
