package archive

import (
	"cmp"
	"slices"
	"time"
)

// How many events the journal keeps, at about 25 bytes each. It is trimmed when it has a tenth more.
// Old messages have their own share, so that a backfill or an import pushes out nothing that came live.
const (
	journalLive    = 50_000
	journalHistory = 10_000
)

// eventKind is stored. Of several that happened to one message, the lowest names the outcome.
type eventKind int64

const (
	eventDeleted eventKind = iota + 1
	eventArrived
	eventEdited // detail is the [appearance.wording] before
	eventAttempted
	eventReacted // detail is the actor, as in the next two
	eventVoted
	eventAnswered
	eventUpdated
)

// event is a row of the journal.
type event struct {
	seq, ref int64
	kind     eventKind
	detail   int64
}

func (e event) isResponse() bool { return eventReacted <= e.kind && e.kind <= eventAnswered }

// metaJournal names the [journalShares] in meta.
const metaJournal = "journal"

type journalShares struct {
	Live    journalShare `json:"live"`
	History journalShare `json:"history"`
}

type journalShare struct {
	Count int64 `json:"count"`
	// Lost is the seq of the latest event that is not kept, or 0.
	Lost int64 `json:"lost"`
}

// unjournaled is what a transaction has done to messages so far. Its zero value is ready for use.
type unjournaled struct {
	// isLive is set while a message that has just been sent or received is stored.
	isLive bool
	// history has the keys, by ref, of the new messages that did not come live.
	history map[int64]int64
	// touched lists the refs of the other new messages and of the watched ones, in order.
	touched []int64
	// before has how each of those looked at the start, or nil if it is new.
	before map[int64]*appearance
	twins  []twins
}

func (u *unjournaled) isNew(ref int64) bool {
	before, touched := u.before[ref]
	_, withHistory := u.history[ref]
	return withHistory || touched && before == nil
}

func (u *unjournaled) has(ref int64) bool { return u.before[ref] != nil || u.isNew(ref) }

func (u *unjournaled) touch(ref int64, before *appearance) {
	if u.before == nil {
		u.before = map[int64]*appearance{}
	}
	u.before[ref] = before
	u.touched = append(u.touched, ref)
}

func (u *unjournaled) drop(ref int64) {
	delete(u.history, ref)
	delete(u.before, ref)
}

// add notes a new row. If it takes the place of a watched one, only their difference is news.
func (u *unjournaled) add(m *row) {
	switch {
	case u.before[m.ref] != nil:
	case u.isLive:
		u.touch(m.ref, nil)
	case u.history == nil:
		u.history = map[int64]int64{m.ref: m.key}
	default:
		u.history[m.ref] = m.key
	}
}

// watch must be called before a stored message, or a change to it, is written. The transaction ends by comparing
// how the message looked with how it looks, so a repeat or a change with no effect never enters the journal.
func (w *writer) watch(m *row) {
	if !w.news.has(m.ref) {
		w.news.touch(m.ref, new(w.appearanceOf(m)))
	}
}

// flushJournal records what the transaction has done.
func (w *writer) flushJournal() {
	news := w.news
	w.news = unjournaled{}
	w.joinTwins(news.twins)
	var events []event
	for _, ref := range news.touched {
		before, due := news.before[ref]
		delete(news.before, ref)
		if due {
			events = append(events, w.eventsOf(ref, before)...)
		}
	}
	if len(events)+len(news.history) == 0 {
		return
	}
	shares := metaJSON[journalShares](w.txn, metaJournal)
	// A time, and not a count, so that an archive restored from a backup does not give the same numbers out again.
	seq := max(w.journalEnd(), time.Now().UnixMicro())
	seq = w.appendHistory(seq, news.history, &shares.History)
	for _, e := range events {
		seq++
		w.exec(`INSERT INTO journal (seq, ref, kind, detail) VALUES (?, ?, ?, ?)`, seq, e.ref, int64(e.kind), e.detail)
	}
	shares.Live.Count += int64(len(events))
	w.trimJournal(&shares.Live, false, journalLive)
	w.trimJournal(&shares.History, true, journalHistory)
	w.setMeta(metaJournal, w.encode(shares))
}

// journalEnd is the seq of the last event. The journal is never empty.
func (t *txn) journalEnd() int64 { return t.number(`SELECT max(seq) FROM journal`) }

func (w *writer) eventsOf(ref int64, before *appearance) []event {
	if before == nil {
		return []event{{ref: ref, kind: eventArrived}}
	}
	m, found := w.rowOfRef(ref)
	if !found {
		return nil
	}
	w.settleResponses(&m)
	return w.difference(m.ref, *before, w.appearanceOf(&m))
}

// appendHistory records the arrival of old messages, oldest first, after a seq, and returns the last seq.
// It writes only as many as the journal would keep.
func (w *writer) appendHistory(seq int64, keys map[int64]int64, share *journalShare) int64 {
	if len(keys) == 0 {
		return seq
	}
	type arrival struct{ key, ref int64 }
	arrivals := make([]arrival, 0, len(keys))
	for ref, key := range keys {
		arrivals = append(arrivals, arrival{key, ref})
	}
	slices.SortFunc(arrivals, func(a, b arrival) int { return cmp.Compare(a.key, b.key) })
	refs := mapped(arrivals, func(a arrival) int64 { return a.ref })
	if len(refs) > journalHistory {
		refs = refs[len(refs)-journalHistory:]
		w.exec(`DELETE FROM journal WHERE seq > ? AND history`, share.Lost)
		seq++
		*share = journalShare{Lost: seq}
	}
	w.exec(`INSERT INTO journal (seq, ref, kind, history) SELECT ? + key + 1, value, ?, 1 FROM json_each(?)`, seq, int64(eventArrived), w.encode(refs))
	share.Count += int64(len(refs))
	return seq + int64(len(refs))
}

func (w *writer) trimJournal(share *journalShare, history bool, keep int64) {
	if share.Count <= keep+keep/10 {
		return
	}
	const inShare = `journal WHERE seq > ? AND history = ?`
	lost := w.number(`SELECT seq FROM `+inShare+` ORDER BY seq DESC LIMIT 1 OFFSET ?`, share.Lost, history, keep)
	w.exec(`DELETE FROM `+inShare+` AND seq <= ?`, share.Lost, history, lost)
	*share = journalShare{Count: keep, Lost: max(lost, share.Lost)}
}

// blankEvents starts a statement that makes events say nothing.
const blankEvents = `UPDATE journal SET ref = 0, kind = 0, detail = 0 WHERE `

// unjournalMarked takes the messages of to_remove out of the journal.
func (w *writer) unjournalMarked() {
	refs := w.intColumn(`SELECT ref FROM to_remove CROSS JOIN messages USING (key) UNION ALL SELECT ref FROM to_remove CROSS JOIN retired_refs USING (key)`)
	for _, ref := range refs {
		w.news.drop(ref)
	}
	w.exec(blankEvents+`ref IN (SELECT value FROM json_each(?))`, w.encode(refs))
}

// unjournalPerson takes out of the journal the erased reactions and votes of some parties, and keeps the erasing itself out.
func (w *writer) unjournalPerson(parties string) {
	w.news = unjournaled{}
	w.exec(blankEvents+`kind BETWEEN ? AND ? AND detail IN `+parties+`
		AND NOT EXISTS (SELECT 1 FROM changes WHERE bucket = ref - ref % ? AND actor IN `+parties+`)`, int64(eventReacted), int64(eventAnswered), bucketSize)
}
