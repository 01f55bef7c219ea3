package chats

import (
	_ "embed"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/local/ticks"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/service/query"
)

var (
	//go:embed conversation.html
	conversationPage page.Template
	//go:embed ending.html
	endingPart page.Template
)

// conversationLength is how many messages a screen has.
const conversationLength = 60

// messageAddress opens a chat at one of its messages.
func messageAddress(chat domain.ChatID, message domain.MessageID) string {
	return address(chatRoute, "id", string(chat), "at", string(message)) + "#" + string(message)
}

type chatView struct {
	base
	query.Conversation
	place query.Place
	Rows  []row
	// LastGaps come after the last message, and Ending after them if that is the chat's newest.
	LastGaps []gapNote
	Ending   ending
	// IsGone is set if the message that the address names is no longer there.
	IsGone bool
}

// row is a message, with what comes just before it.
type row struct {
	Gaps []gapNote
	// Day is set on the first message of a day.
	Day string
	bubble
}

func (s *screens) showChat(r *local.Request) error {
	b, err := s.newBase(r, chatRoute)
	if err != nil {
		return err
	}
	chat, err := s.chatOf(r, r.FormValue("id"))
	if err != nil {
		return err
	}
	view := chatView{base: b, place: query.Place{
		Around: domain.MessageID(r.FormValue("at")), Before: keyIn(r, "before"), After: keyIn(r, "after"), Period: b.Period.Period,
	}}
	view.Conversation, err = s.query.Conversation(stored(r), chat.ID, view.place, conversationLength)
	if view.place.Around != "" && (domain.HasCode(err, domain.NotFound) || domain.HasCode(err, domain.InvalidRequest)) {
		view.place, view.IsGone = query.Place{}, true
		view.Conversation, err = s.query.Conversation(stored(r), chat.ID, view.place, conversationLength)
	}
	if err != nil {
		return err
	}
	view.Ending = b.endingOf(view.Conversation, view.Last)
	view.arrange()
	if err := s.offerTranscripts(r, view.Chat.ID, view.Rows); err != nil {
		return err
	}
	return r.Render(local.Chats, view, parts, conversationPage, endingPart, bubblePart, transcriptPart, ticks.Template)
}

// keyIn reads a place in a chat from the address. What is none gives 0.
func keyIn(r *local.Request, argument string) int64 {
	key, _ := strconv.ParseInt(r.FormValue(argument), 10, 63)
	return max(key, 0)
}

// arrange puts each gap before the first message after its start.
func (v *chatView) arrange() {
	gaps := slices.DeleteFunc(slices.Clone(v.Gaps), func(gap history.Gap) bool { return !v.HasNewer && isOpenEnded(gap) })
	noteUpTo := func(falls func(history.Gap) bool, near domain.MessageID) (notes []gapNote) {
		for ; len(gaps) > 0 && falls(gaps[0]); gaps = gaps[1:] {
			notes = append(notes, v.gapNote(gaps[0], askNear(v.Chat.ID, near)))
		}
		return notes
	}
	var previous query.Entry
	for _, m := range v.Messages {
		row := row{Gaps: noteUpTo(func(gap history.Gap) bool { return gap.From.Before(m.Time) }, m.ID), bubble: v.newBubble(m)}
		if day := v.r.Words.Day(m.Time); previous.ID == "" || day != v.r.Words.Day(previous.Time) {
			row.Day = day
		}
		row.IsFollowUp = row.Day == "" && len(row.Gaps) == 0 && previous.Type != domain.SystemMessage && previous.SenderID == m.SenderID && previous.Sender == m.Sender
		v.Rows = append(v.Rows, row)
		previous = m
	}
	v.LastGaps = noteUpTo(func(history.Gap) bool { return true }, previous.ID)
}

// askNear asks for all of a chat, and comes back to one of its messages or, given none, to its end.
func askNear(chat domain.ChatID, message domain.MessageID) askForm {
	return askForm{Chat: chat, Route: chatRoute, Arguments: url.Values{"id": {string(chat)}, "at": {string(message)}}.Encode()}
}

func isOpenEnded(gap history.Gap) bool { return gap.To.IsZero() }

// OpensAtEnd reports whether the screen is read from its last message.
func (v chatView) OpensAtEnd() bool {
	return v.place.Around == "" && v.place.After == 0 && (v.place.Period.IsZero() || v.isBeforePeriod())
}

func (v chatView) isBeforePeriod() bool {
	return len(v.Messages) > 0 && v.Messages[0].Time.Before(v.Period.From)
}

// HasNoneInPeriod reports whether the messages are only the nearest to the period that was asked for.
func (v chatView) HasNoneInPeriod() bool {
	return len(v.Messages) == 0 || v.isBeforePeriod() || !v.Period.To.IsZero() && !v.Messages[0].Time.Before(v.Period.To)
}

// IsWholeFromStart reports whether the first message is known to be the chat's first.
func (v chatView) IsWholeFromStart() bool {
	return !v.HasOlder && len(v.Rows) > 0 && len(v.Rows[0].Gaps) == 0
}

// HasChosenNames reports whether the mark before a name needs explaining.
func (v chatView) HasChosenNames() bool {
	return slices.ContainsFunc(v.Messages, func(m query.Entry) bool { return strings.HasPrefix(m.Sender, domain.ChosenMark) })
}

// ending is the live part after a chat's newest message.
type ending struct {
	Chat domain.Chat
	// Last is the place of the last message on the screen, and HasNews is set once there are later ones.
	Last     int64
	HasNews  bool
	Gaps     []gapNote
	Coverage domain.Coverage
}

func (b base) endingOf(c query.Conversation, last int64) ending {
	e := ending{Chat: c.Chat, Last: last, HasNews: c.Last > last, Coverage: c.Coverage}
	for _, gap := range c.Gaps {
		if isOpenEnded(gap) {
			e.Gaps = append(e.Gaps, b.gapNote(gap, askNear(c.Chat.ID, "")))
		}
	}
	return e
}

func (s *screens) showEnd(r *local.Request) error {
	newest, err := s.query.Conversation(stored(r), domain.ChatID(r.FormValue("id")), query.Place{}, 1)
	if err != nil {
		return err
	}
	return r.RenderPart("ending", base{r: r}.endingOf(newest, keyIn(r, "last")), parts, endingPart)
}
