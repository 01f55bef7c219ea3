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

// waitReader judges the chats of one list.
type waitReader struct {
	*judge
	ChatFilter
	// end is the key after the last message that counts.
	end int64

	// judged has every chat that was read, and listed those of them that belong in the list.
	judged, listed      []*wait
	setAside, dismissed int
}

// Waits lists the chats of [AwaitingReply] or [AwaitingThem]. A chat is judged by its newest messages,
// for its place and for the counts; only the chats on the page are read back to the start of their wait.
func (r *Reader) Waits(f ChatFilter) (list WaitingList) {
	snapshot := cmp.Or(f.After.Snapshot, r.number(`SELECT max(key) FROM messages`))
	wr := &waitReader{judge: r.newJudge(), ChatFilter: f, end: snapshot + 1}
	from, _ := keyRange(f.Period)
	selected := r.chatCondition(f, f.Kinds()) + ` AND NOT ` + idIs("id", owner)
	wr.judgeAll(wr.tails(selected+` AND NOT (`+cannotBeJudged(f.View)+`)`, from))
	list.SetAside, list.Dismissed, list.NotJudged = wr.setAside, wr.dismissed, r.notJudged(f.View, selected, from)

	page := wr.page()
	var chats []int64
	for _, w := range page {
		wr.complete(w)
		list.Chats = append(list.Chats, Listed[domain.ChatSummary]{wr.summarise(w), Position{wr.place(w), w.tail.chat, snapshot}})
		chats = append(chats, w.tail.chat)
	}
	r.addChatMarks(list.Chats, chats)
	if f.After.Key != 0 && len(page) < f.Limit {
		page = wr.listed // the coverage of the last page stands for all of them
	}
	list.Basis = wr.basis(page, selected)
	return list
}

// judgeAll skips only the groups that can neither add to a count nor reach the page, since groups cost the most.
func (wr *waitReader) judgeAll(tails []*tail) {
	dismissals := wr.dismissals(mapped(tails, func(t *tail) int64 { return t.chat }), wr.Now)
	var putOff []*tail
	for _, t := range tails {
		if t.ownerPostedSince && !wr.OldestFirst && dismissals[t.chat] == nil {
			putOff = append(putOff, t)
		} else {
			wr.add(t, dismissals[t.chat])
		}
	}
	slices.SortFunc(putOff, func(a, b *tail) int { return cmp.Compare(b.rows[0].key, a.rows[0].key) })
	for _, t := range putOff {
		if wr.countAhead(t.rows[0].key) >= wr.Limit {
			return
		}
		wr.add(t, nil)
	}
}

// countAhead counts the listed chats that lie between the cursor and a key, newest first.
func (wr *waitReader) countAhead(key int64) (count int) {
	for _, w := range wr.listed {
		if place := wr.place(w); place > key && place < cmp.Or(wr.After.Key, wr.end) {
			count++
		}
	}
	return count
}

// add judges a chat, and lists or counts it.
func (wr *waitReader) add(t *tail, d *dismissal) {
	w := wr.judgeChat(t, wr.OldestFirst || !wr.Period.To.IsZero())
	wr.judged = append(wr.judged, w)
	if len(w.messages()) == 0 || !w.reaches(keyRange(wr.Period)) {
		return
	}
	if d != nil && wr.holdsBack(d, w) {
		w.dismissal = d
	}
	switch {
	case !wr.All && len(w.open) == 0:
		wr.setAside++
	case !wr.All && w.dismissal != nil:
		wr.dismissed++
	default:
		wr.listed = append(wr.listed, w)
	}
}

// place puts a chat at the start of its wait if the oldest come first, and otherwise at its newest message that wants an answer.
func (wr *waitReader) place(w *wait) int64 {
	if wr.OldestFirst {
		return w.since()
	}
	return w.newest().key
}

// page sorts the listed chats, and returns those that follow the cursor.
func (wr *waitReader) page() []*wait {
	waits := wr.listed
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
