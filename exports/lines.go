package exports

import (
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/text"
	"wamcp/exports/wording"
)

// This file words a document as plain lines, for the text and CSV formats.

// isCompiled reports whether d is a selection or a dossier, whose own lines refer to messages by their numbers.
func (d document) isCompiled() bool { return d.head.Excerpt != nil || d.head.IsDossier() }

// summaryLines is a document's heading as lines.
func summaryLines(doc document) []string {
	words := doc.words()
	lines := headingLines(words.Title(doc.head)+": "+words.Subject(doc.head), words.Notices(doc.head), words.Facts(doc.head), words)
	return append(lines, words.Origin(doc.head.Coverage), words.ChosenNames())
}

// partLines is the heading of a dossier's chat as lines.
func partLines(head domain.Heading, part domain.Part, words wording.Words) []string {
	title := words.PartPlace(head, part) + ": " + words.ChatName(part.Chat)
	return headingLines(title, []wording.Notice{words.ChatCoverage(head.Of(part.Section))}, words.PartFacts(head, part), words)
}

func headingLines(title string, notices []wording.Notice, facts []wording.Fact, words wording.Words) []string {
	lines := []string{oneLine(title)}
	for _, notice := range notices {
		lines = append(lines, oneLine(notice.Title+". "+notice.Lines[0]))
		for _, line := range notice.Lines[1:] {
			lines = append(lines, oneLine(line))
		}
	}
	for _, fact := range facts {
		for _, value := range fact.Values {
			lines = append(lines, words.T(fact.Label)+": "+oneLine(value))
		}
	}
	return lines
}

// endnoteLines is notes as lines. A command is indented.
func endnoteLines(notes ...wording.Note) (lines []string) {
	for _, note := range notes {
		lines = append(lines, note.Title+":")
		for _, line := range note.Lines {
			if line.IsCommand {
				line.Text = "    " + line.Text
			}
			lines = append(lines, oneLine(line.Text))
		}
	}
	return lines
}

// notesOn returns a line for each thing that a message has besides its text and transcript. Its description comes first.
func notesOn(e *domain.Entry, words wording.Words) []string {
	notes := []string{words.Describe(e.Message), words.Attachment(e.File, e.FileMissing, e.TranscriptSkipped), words.EntryMarks(e)}
	if e.QuoteOmitted {
		notes = append(notes, words.QuoteOmitted())
	}
	if quote := e.Quote; quote != nil {
		notes = append(notes, words.ReplyTo(*quote, 0)+": "+quote.Text)
		if quote.Unverified {
			notes = append(notes, words.Unverified())
		}
	}
	for _, attempt := range e.Attempts {
		notes = append(notes, words.Attempt(attempt))
	}
	if e.Poll != nil {
		for _, option := range e.Poll.Options {
			notes = append(notes, wording.Join(words.Votes(option.Votes)+": "+option.Name, wording.Voters(option)))
		}
	}
	notes = slices.DeleteFunc(append(notes, words.Reactions(e.Reactions)), func(note string) bool { return note == "" })
	for i, note := range notes {
		notes[i] = oneLine(note)
	}
	return notes
}

// earlierLines gives a line to each wording that an edit replaced, so that none can pose as two.
func earlierLines(e *domain.Entry, words wording.Words) (lines []string) {
	for _, earlier := range words.Earlier(e.Message, e.Revisions) {
		lines = append(lines, earlier.Label+": "+oneLine(earlier.Text))
	}
	return lines
}

// oneLine differs from [text.OneLine] in keeping tabs, which are part of what was typed.
func oneLine(s string) string { return strings.ReplaceAll(text.Clean(s), "\n", " ") }
