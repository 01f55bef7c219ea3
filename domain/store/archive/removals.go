package archive

import (
	"context"
	"slices"

	"wamcp/domain"
)

// maxRemovals bounds the memory of one [Removals].
const maxRemovals = 100_000

// Removals are the messages whose content has been removed, by any means, since [Archive.CloseRemovals] was last called.
// They tell whoever keeps copies outside the archive which ones to look at.
type Removals struct {
	through int64
	buckets map[int64]bool
}

// Removals returns the oldest that are still open.
func (r *Reader) Removals() Removals {
	l := Removals{buckets: map[int64]bool{}}
	var bucket int64
	r.each(`SELECT seq, bucket FROM losses ORDER BY seq LIMIT ?`, args{maxRemovals}, func() { l.buckets[bucket] = true }, &l.through, &bucket)
	return l
}

func (l Removals) IsEmpty() bool { return len(l.buckets) == 0 }

// MayHave reports whether a message may be among them. [Reader.IsRemoved] gives the exact answer.
func (l Removals) MayHave(id domain.MessageID) bool { return l.buckets[refOf(id)&^(bucketSize-1)] }

// MayHaveOwn is MayHave by WhatsApp's ID. [Reader.IsOwnRemoved] gives the exact answer.
func (l Removals) MayHaveOwn(waID string) bool { return l.buckets[bucketOf(waID)] }

// CloseRemovals records that no copies of l's messages are left.
func (a *Archive) CloseRemovals(ctx context.Context, l Removals) error {
	return a.update(ctx, WriteOptions{}, func(w *writer) { w.exec(`DELETE FROM losses WHERE seq <= ?`, l.through) })
}

// IsRemoved reports whether the archive lacks a message, or has it as deleted and without its content.
func (r *Reader) IsRemoved(id domain.MessageID) bool { return isRemoved(r.rowOfRef(refOf(id))) }

// IsOwnRemoved is IsRemoved for the owner's message with WhatsApp's ID in the chat at an address.
func (r *Reader) IsOwnRemoved(to domain.Address, waID string) bool {
	return isRemoved(r.find(r.partyAt(to), owner, waID))
}

func isRemoved(m row, found bool) bool { return !found || m.isErased() }

// DropHeld erases the held copy of a send whose outcome is unknown, here and in the key store. A late receipt no longer stores it.
func (a *Archive) DropHeld(ctx context.Context, waID string) error {
	return a.update(ctx, WriteOptions{}, func(w *writer) {
		if w.exec(`UPDATE outbox SET message = NULL WHERE wa_id = ? AND message NOT NULL`, waID) {
			w.eraseCopiesOfAbsent(waID)
			w.noteErasure()
		}
	})
}

// MessageSet is a set of messages whose copies are being looked for: their refs in order, with those that a merge has retired.
type MessageSet struct{ refs []int64 }

// MessageSet makes the set of the Refs of a [Pruning].
func (r *Reader) MessageSet(refs []int64) MessageSet {
	s := MessageSet{refs: slices.Sorted(slices.Values(refs))}
	var retired []int64
	var old, present int64
	r.each(`SELECT x.ref, m.ref FROM retired_refs x CROSS JOIN messages m ON m.key = x.key`, nil, func() {
		if s.Has(messageID(present)) {
			retired = append(retired, old)
		}
	}, &old, &present)
	s.refs = append(s.refs, retired...)
	slices.Sort(s.refs)
	return s
}

func (s MessageSet) Has(id domain.MessageID) bool {
	_, found := slices.BinarySearch(s.refs, refOf(id))
	return found
}

// Quoting lists the messages of a chat that quote one of s, which may be in another chat, as a status is.
func (r *Reader) Quoting(id domain.ChatID, s MessageSet) (map[domain.MessageID]bool, error) {
	chat, err := r.chat(id)
	if err != nil {
		return nil, err
	}
	replies := map[domain.MessageID]bool{}
	var ref int64
	var quoted string
	r.each(`SELECT ref, ifnull(extra ->> '$.reply.id', '') FROM messages WHERE chat = ? AND instr(extra, '"reply":')`, args{chat.id}, func() {
		bucket := bucketOf(quoted)
		if i, _ := slices.BinarySearch(s.refs, bucket); i < len(s.refs) && s.refs[i] < bucket+bucketSize {
			replies[messageID(ref)] = true
		}
	}, &ref, &quoted)
	return replies, nil
}

// PeopleShown runs read, and lists the people whom it showed through r in any way: as authors, in mentions, in reactions.
func (r *Reader) PeopleShown(read func() error) ([]domain.PersonID, error) {
	clear(r.parties) // no name is shown without its party being loaded
	if err := read(); err != nil {
		return nil, err
	}
	var people []domain.PersonID
	for _, p := range r.parties {
		if p.kind == domain.DirectChat {
			people = append(people, r.showPerson(p).ID)
		}
	}
	return people, nil
}
