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
	phones := wording.IdentifyingPhones(doc.head.Participants)
	parts := doc.head.Parts()
	lines := summaryLines(doc)
	for _, part := range parts {
		lines = append(lines, words.TableOfContents()+": "+oneLine(wording.Join(words.PartName(part), words.PartSummary(doc.head, part))))
	}
	if _, err := io.WriteString(w, remarks(lines...)); err != nil {
		return err
	}
	isNumbered := doc.isCompiled()
	err := doc.each(ctx, func(e *domain.Entry) error {
		before := textParts(doc, parts.TakeUpTo(e.Number)) + textOmission(words.OmittedBefore(e))
		_, err := io.WriteString(w, before+textMessage(e, words, phones[e.SenderID], isNumbered)+textOmission(words.OmittedAfter(e)))
		return err
	})
	if err != nil {
		return err
	}
	last := append(endnoteLines(words.Endnotes(doc.head)...), words.Closing(doc.head))
	_, err = io.WriteString(w, textParts(doc, parts.TakeRest())+remarks(last...))
	return err
}

// remarks puts our own lines in the margin that no message has.
func remarks(lines ...string) string {
	return summaryMargin + strings.Join(lines, "\n"+summaryMargin) + "\n"
}

func textOmission(mark string) string {
	if mark == "" {
		return ""
	}
	return remarks("[… " + mark + " …]")
}

// textParts is the headings of some chats of a dossier.
func textParts(doc document, parts domain.Parts) string {
	var all strings.Builder
	for _, part := range parts {
		all.WriteString(remarks(strings.Repeat("=", 70)))
		all.WriteString(remarks(partLines(doc.head, part, doc.words())...))
		all.WriteString(textOmission(doc.words().EmptyPart(part)))
	}
	return all.String()
}

// textMessage is the lines of one message. phone is set if the sender's name alone does not identify them.
func textMessage(e *domain.Entry, words wording.Words, phone string, isNumbered bool) string {
	sender := words.Name(e.Sender)
	if phone != "" {
		sender += " (" + phone + ")"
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
	if isNumbered {
		notes = slices.Insert(notes, 0, words.Ordinal(e.Number))
	}
	return strings.Join(slices.Insert(notes, 0, line), "\n"+noteMargin) + "\n"
}
