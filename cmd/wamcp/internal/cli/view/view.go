// Package view shows the answers of the query service to a person at a terminal.
package view

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"wamcp/cmd/wamcp/internal/cli/table"
	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/text"
	"wamcp/exports/wording"
)

// mostListed is how many gaps or names a note spells out.
const mostListed = 5

// MostRows is the highest limit of a table. A tool has a lower one of its own.
const MostRows = 5000

// Screen is a terminal. All that is printed on it goes through package table, which makes others' text safe.
type Screen struct {
	Out   io.Writer
	Width int
	Voice remedy.Voice
	// HidesChats is set if the answer is about all chats, and the owner's rule keeps some of them out.
	HidesChats bool
}

// RestrictedNote says why chats may be left out of an answer, or not be found.
func RestrictedNote(voice remedy.Voice) string {
	return voice.Name(voice.T("Only the chats that you allowed to be read were looked at. `wamcp config get read_allow` lists them."))
}

// List is the rows of an answer, and what is known about them as a whole.
type List[T any] struct {
	Rows     []T
	Period   domain.Period
	Coverage *domain.Coverage
	// HasMore is set if the limit left rows out.
	HasMore bool
	// NearNames are the names that were taken for those typed.
	NearNames []string
	// Link says what a person must do before anything can be received. It is usually empty.
	Link domain.Advice
}

func (s Screen) words() wording.Words { return wording.In(s.Voice.Language) }

func (s Screen) t(message text.Message, args ...any) string { return s.words().T(message, args...) }

// advise words a message that names a command. It takes no arguments, which could pass for one.
func (s Screen) advise(message text.Message) string { return s.Voice.Name(s.t(message)) }

// print shows those of the paragraphs that are not empty.
func (s Screen) print(paragraphs ...string) {
	for _, paragraph := range withoutEmpty(paragraphs) {
		fmt.Fprintln(s.Out, table.Wrap(paragraph, s.Width))
	}
}

// printUnbroken shows a line whole, however narrow the screen.
func (s Screen) printUnbroken(line string) { fmt.Fprintln(s.Out, text.OneLine(line)) }

// printNotes shows notes under a table.
func (s Screen) printNotes(notes ...string) {
	if s.HidesChats {
		notes = slices.Concat([]string{RestrictedNote(s.Voice)}, notes)
	}
	if len(withoutEmpty(notes)) > 0 {
		fmt.Fprintln(s.Out)
		s.print(notes...)
	}
}

func (s Screen) printTable(t table.Table) { fmt.Fprint(s.Out, t.Render(s.Width)) }

func (s Screen) moment(t time.Time) string { return s.words().Date(t) + " " + s.words().Clock(t) }

// readings say how the request was understood.
func readings[T any](s Screen, list List[T]) (notes []string) {
	if len(list.NearNames) > 0 {
		notes = append(notes, s.t("No name is exactly that, so the nearest was taken: %s.", names(s, list.NearNames)))
	}
	if !list.Period.IsZero() {
		period := s.t("Period: %s. ## of a table", s.words().Period(list.Period))
		notes = append(notes, strings.TrimSpace(period+" "+s.Voice.Translate(list.Period.ReadAs)))
	}
	return notes
}

// limits say what a list may lack, and why.
func limits[T any](s Screen, list List[T]) (notes []string) {
	const step = 4
	switch {
	case list.HasMore && len(list.Rows) < MostRows:
		notes = append(notes, s.t("There is more. To see it, add --limit %d, or choose a --period.", min(MostRows, step*max(1, len(list.Rows)))))
	case list.HasMore:
		notes = append(notes, s.t("There is more. To see it, choose a --period."))
	}
	if c := list.Coverage; c != nil && !c.Complete {
		notes = append(notes, s.partial(*c)...)
	}
	return append(notes, s.Voice.Say(list.Link))
}

func (s Screen) partial(c domain.Coverage) []string {
	words := s.words()
	verdict := s.t("This answer is partial: messages may be missing.")
	if c.StopReason != domain.PeriodCovered && c.StopReason != domain.StartOfHistory && c.StopReason != domain.ChangedWhilePaging {
		verdict += " " + words.Ending(c)
	}
	notes := []string{verdict}
	for i, gap := range c.Gaps {
		if i == mostListed {
			notes = append(notes, "- "+s.t("and %d more ## of a list", len(c.Gaps)-i))
			break
		}
		cause := words.GapCause(gap.Cause)
		switch {
		case gap.Cause == domain.GapBehindCursor:
			cause = s.t("Messages arrived or went while this was being read. Ask again.")
		case gap.Cause == domain.GapNotSynced && gap.From.IsZero(): // so there was no last sync
			cause = s.t("wamcp has never caught up with WhatsApp.")
		}
		notes = append(notes, "- "+words.Span(gap.From, gap.To)+": "+cause)
	}
	if lacking := c.Lacking; lacking != nil {
		notes = append(notes, s.t("The phone may have more of %d of the %d chats, such as: %s.", lacking.Count, lacking.Of, chatNames(s, lacking.Latest)))
	}
	if c.StopReason == domain.NotBackfilled {
		notes = append(notes, s.advise("`wamcp export CHAT` asks the phone for a chat's older messages."))
	}
	return append(notes, s.Voice.Say(history.BackupAdvice(c)))
}

func chatNames(s Screen, chats []domain.Chat) string {
	var all []string
	for _, chat := range chats {
		all = append(all, chat.Name)
	}
	return names(s, all)
}

// names lists the first few on one line.
func names(s Screen, all []string) string {
	listed := text.OneLine(strings.Join(all[:min(len(all), mostListed)], ", "))
	if len(all) > mostListed {
		listed += " " + s.t("and %d more ## of a list", len(all)-mostListed)
	}
	return listed
}

func withoutEmpty(parts []string) []string {
	return slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" })
}
