package exports

import (
	"context"
	"io"
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/text"
	"wamcp/exports/wording"
)

// The margins of lines that do not start a message. Every line but a message's first has one,
// so nothing that was typed can pose as another message, or as a note of ours.
const (
	summaryMargin = "# "
	textMargin    = "  | "
	noteMargin    = "  * "
)

// writeText follows the layout of the phone's "Export chat".
func writeText(ctx context.Context, w io.Writer, doc document) error {
	words := doc.words()
	numbers := wording.IdentifyingPhones(doc.head.Participants)
	if _, err := io.WriteString(w, summaryMargin+strings.Join(summaryLines(doc), "\n"+summaryMargin)+"\n"); err != nil {
		return err
	}
	err := doc.each(ctx, func(e *domain.Entry) error {
		sender := words.Name(e.Sender)
		if number := numbers[e.SenderID]; number != "" {
			sender += " (" + number + ")"
		}
		body := e.Text
		notes := notesOn(e, words)
		if description := words.Describe(e.Message); body == "" && description != "" {
			body = "<" + oneLine(description) + ">"
			notes = notes[1:]
		}
		body = strings.ReplaceAll(text.Clean(body), "\n", "\n"+textMargin)
		line := e.Time.Format("02/01/2006 15:04") + " - " + strings.ReplaceAll(oneLine(sender), ":", " ") + ": " + body
		notes = append(notes, earlierLines(e, words)...)
		if e.Transcript != "" {
			notes = append(notes, words.Transcript()+": "+oneLine(e.Transcript))
		}
		_, err := io.WriteString(w, strings.Join(slices.Insert(notes, 0, line), "\n"+noteMargin)+"\n")
		return err
	})
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, summaryMargin+words.Closing(doc.head.Volume, doc.head.MessageCount)+"\n")
	return err
}

// summaryLines is a document's heading as lines.
func summaryLines(doc document) []string {
	words := doc.words()
	coverage := doc.head.Coverage
	lines := []string{words.Title() + ": " + oneLine(doc.head.Chat.Name), words.Verdict(coverage) + ". " + words.Coverage(coverage)}
	for _, fact := range words.Facts(doc.head) {
		for _, value := range fact.Values {
			lines = append(lines, words.T(fact.Label)+": "+oneLine(value))
		}
	}
	return append(lines, words.Origin(coverage), words.ChosenNames())
}

// notesOn returns a line for each thing that a message has besides its text and transcript. Its description comes first.
func notesOn(e *domain.Entry, words wording.Words) []string {
	notes := []string{words.Describe(e.Message), words.Attachment(e.File, e.FileMissing, e.TranscriptSkipped), words.Marks(e.Message)}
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
