package archive

import (
	"cmp"
	"slices"

	"wamcp/domain"
)

// WaitingList is a page of a view in which somebody waits.
type WaitingList struct {
	Chats []Listed[domain.ChatSummary]
	// SetAside and Dismissed count the chats that the whole list leaves out.
	SetAside, Dismissed int
	NotJudged           *domain.NotJudged
	Basis               Basis
}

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

// waitReader judges the chats of one list.
type waitReader struct {
	*judge
	ChatFilter
	// end is the key after the last message that counts.
	end int64
}

// Waits lists the chats of [AwaitingReply] or [AwaitingThem]. Every chat is judged by its newest messages,
// for its place and for the counts; only the chats on the page are read back to the start of their wait.
func (r *Reader) Waits(f ChatFilter) (list WaitingList) {
	snapshot := cmp.Or(f.After.Snapshot, r.number(`SELECT max(key) FROM messages`))
	wr := &waitReader{r.newJudge(), f, snapshot + 1}
	from, to := keyRange(f.Period)
	selected := r.chatCondition(f, f.Kinds()) + ` AND NOT ` + idIs("id", owner)
	list.NotJudged = r.notJudged(f.View, selected, from)

	tails := wr.tails(selected+` AND NOT (`+cannotBeJudged(f.View)+`)`, from)
	dismissals := r.dismissals(mapped(tails, func(t *tail) int64 { return t.chat }), f.Now)
	var all, waits []*wait
	for _, t := range tails {
		w := wr.judgeChat(t, f.OldestFirst || !f.Period.To.IsZero())
		all = append(all, w)
		if len(w.messages()) == 0 || !w.reaches(from, to) {
			continue
		}
		if d := dismissals[t.chat]; d != nil && r.holdsBack(d, w) {
			w.dismissal = d
		}
		switch {
		case !f.All && len(w.open) == 0:
			list.SetAside++
		case !f.All && w.dismissal != nil:
			list.Dismissed++
		default:
			waits = append(waits, w)
		}
	}

	page := wr.page(waits)
	var chats []int64
	for _, w := range page {
		wr.complete(w)
		list.Chats = append(list.Chats, Listed[domain.ChatSummary]{wr.summarise(w), Position{wr.place(w), w.tail.chat, snapshot}})
		chats = append(chats, w.tail.chat)
	}
	r.addChatMarks(list.Chats, chats)
	if f.After.Key != 0 && len(page) < f.Limit {
		page = waits // the coverage of the last page stands for all of them
	}
	list.Basis = wr.basis(page, all, selected)
	return list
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

// place puts a chat at the start of its wait if the oldest come first, and otherwise at its newest message that wants an answer.
func (wr *waitReader) place(w *wait) int64 {
	if wr.OldestFirst {
		return w.since()
	}
	return w.newest().key
}

// page sorts the waits, and returns those that follow the cursor.
func (wr *waitReader) page(waits []*wait) []*wait {
	direction := -1
	if wr.OldestFirst {
		direction = 1
	}
	slices.SortFunc(waits, func(a, b *wait) int { return direction * cmp.Compare(wr.place(a), wr.place(b)) })
	for wr.After.Key != 0 && len(waits) > 0 && direction*cmp.Compare(wr.place(waits[0]), wr.After.Key) <= 0 {
		waits = waits[1:]
	}
	return waits[:min(len(waits), wr.Limit)]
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

// mayStartEarlier reports whether the phone may have messages of a chat from before a key.
func (r *Reader) mayStartEarlier(chat *party, key int64) bool {
	return chat.origin == onWhatsApp && secondOf(key) < seconds(r.LinkedAt()) &&
		!slices.ContainsFunc(r.history().spans[chat.id], func(s Span) bool { return s.Start == AllTime.Start })
}

// basis is what some listed waits rest on, out of all that were judged.
func (wr *waitReader) basis(listed, all []*wait, selected string) Basis {
	basis := Basis{undecided: map[int64]bool{}}
	for _, w := range listed {
		wr.complete(w)
		basis.reach(wr.time(secondOf(w.since())))
		basis.HasFiles = basis.HasFiles || wr.party(w.tail.chat).origin == importedChat
	}
	if len(listed) == 0 {
		basis.From = wr.leastRecent(selected)
	}
	for _, w := range all {
		basis.undecided[w.tail.chat] = w.undecided && len(w.open) == 0 // one that waits is listed whatever came before
	}
	if wr.View == AwaitingReply { // a mention may lie anywhere in a group's past
		for _, group := range wr.intColumn(`SELECT id FROM parties WHERE kind = 'group' AND ` + selected) {
			basis.undecided[group] = true
		}
	}
	return basis
}
