package archive

import (
	"cmp"
	"slices"

	"wamcp/domain"
)

// wait is how one chat stands.
type wait struct {
	tail *tail
	// open holds the messages that want an answer, newest first. If there is none, signOffs holds the unanswered ones that do not.
	open, signOffs []row
	// older counts the unanswered messages before those, which were not judged, and oldest is the key of the first.
	older  int
	oldest int64
	// whole is false if the judging stopped at the newest open message, and atLeast is true if it stopped at a bound.
	whole, atLeast bool
	// undecided is true if the judging reached the end of what WhatsApp has given of the chat.
	undecided bool
	dismissal *dismissal
	// These are only for [AwaitingThem].
	reason       domain.WaitReason
	acknowledged bool
	files        []row
}

// messages are those that the chat is listed for.
func (w *wait) messages() []row {
	if len(w.open) > 0 {
		return w.open
	}
	return w.signOffs
}

func (w *wait) newest() *row { return &w.messages()[0] }

func (w *wait) since() int64 { return cmp.Or(w.oldest, w.messages()[len(w.messages())-1].key) }

// reaches reports whether the wait has a message in a range of keys.
func (w *wait) reaches(from, to int64) bool {
	messages := w.messages()
	return slices.ContainsFunc(messages, func(m row) bool { return m.key >= from && m.key < to }) ||
		w.older > 0 && w.oldest < to && messages[len(messages)-1].key > from
}

func (wr *waitReader) judgeChat(t *tail, whole bool) *wait {
	w := &wait{tail: t, whole: whole}
	switch {
	case wr.View == AwaitingThem:
		wr.findOwnersQuestions(w)
	case t.inGroup:
		wr.findMentions(w)
	default:
		wr.findUnanswered(w)
	}
	return w
}

// complete reads a wait back to its start.
func (wr *waitReader) complete(w *wait) {
	if !w.whole && len(w.open) > 0 {
		dismissal := w.dismissal
		*w = *wr.judgeChat(w.tail, true)
		w.dismissal = dismissal
	}
}

func (wr *waitReader) summarise(w *wait) domain.ChatSummary {
	chat := wr.party(w.tail.chat)
	waiting := &domain.Waiting{
		Since: wr.time(secondOf(w.since())), Messages: len(w.messages()) + w.older, AtLeast: w.atLeast || w.undecided && wr.mayStartEarlier(chat, w.since()),
		SignOff: len(w.open) == 0, Dismissed: w.dismissal != nil,
	}
	if w.dismissal != nil {
		waiting.DismissedUntil = wr.timeOrZero(w.dismissal.Until)
	}
	if wr.View == AwaitingThem {
		wr.describeQuestion(waiting, w)
	}
	return domain.ChatSummary{Chat: wr.showChat(chat), Unread: wr.unread(chat), LastMessage: new(wr.preview(w.newest())), Waiting: waiting}
}
