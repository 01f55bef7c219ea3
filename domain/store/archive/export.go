package archive

import (
	"slices"

	"wamcp/domain"
)

// Revisions returns the Revisions of a message's [FullMessage], without the cost of finding its thread.
func (r *Reader) Revisions(id domain.MessageID) ([]domain.Revision, error) {
	m, err := r.streamedMessage(id)
	if err != nil {
		return nil, err
	}
	record := domain.FullMessage{Message: domain.Message{Time: r.time(secondOf(m.key))}}
	r.addChanges(&record, m)
	return record.Revisions, r.err
}

// streamedMessage looks first on a stream's present page, which spares an export the index of IDs.
func (r *Reader) streamedMessage(id domain.MessageID) (row, error) {
	if r.streaming != nil && domain.IsID(id) {
		ref := refOf(id)
		for i := range r.streaming.rows {
			if m := &r.streaming.rows[i]; m.ref == ref {
				return *m, nil
			}
		}
	}
	return r.message(id)
}

// AuthorsOf lists those of [Reader.ParticipantsOf] who sent one of the run's messages.
func (r *Reader) AuthorsOf(run Range) []domain.Participant {
	senders := r.sendersOf(run)
	wrote := map[domain.PersonID]bool{}
	for _, id := range senders {
		wrote[r.showPerson(r.party(id)).ID] = true
	}
	all := r.participants(r.party(run.selection.chat), senders)
	return slices.DeleteFunc(all, func(p domain.Participant) bool { return !wrote[p.ID] })
}

func (r *Reader) sendersOf(run Range) []int64 {
	s := run.selection
	return column[int64](r.txn, `SELECT DISTINCT sender FROM messages m WHERE sender != 0 AND `+r.where(s), s.from, s.to)
}

// MayHaveNamesake reports whether another chat, or a person who may start one, has a name that alike accepts.
// Under read_allow it is always true, so that it tells nothing of the chats outside.
func (r *Reader) MayHaveNamesake(id domain.ChatID, alike func(name string) bool) (bool, error) {
	chat, err := r.chat(id)
	if err != nil {
		return false, err
	}
	if r.allow != nil {
		return true, nil
	}
	var scanned party
	found := false
	r.each(`SELECT id, public, kind, phone, name, name_source FROM parties WHERE id != ? AND origin != ? AND NOT ifnull(merged_into, 0)`, args{chat.id, int(importedSender)}, func() {
		other := scanned // a copy, since a party remembers how it was shown
		found = found || alike(r.showChat(&other).Name)
	}, &scanned.id, &scanned.public, &scanned.kind, &scanned.phone, &scanned.name, &scanned.source)
	return found, r.err
}
