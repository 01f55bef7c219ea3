package archive

import (
	"slices"

	"wamcp/domain"
)

// ChatsOf lists the chats that messages are in, and reports whether it found all of the messages.
func (r *Reader) ChatsOf(ids []domain.MessageID) (chats []domain.ChatID, all bool) {
	refs := make([]int64, len(ids))
	for i, id := range ids {
		refs[i] = refOf(id)
	}
	slices.Sort(refs)
	refs = slices.Compact(refs)

	var public string
	var inChat, found int
	r.each(`SELECT p.public, count(*) FROM json_each(?) j CROSS JOIN messages m ON m.ref = j.value CROSS JOIN parties p ON p.id = m.chat GROUP BY p.id`,
		args{r.encode(refs)}, func() {
			chats = append(chats, domain.ChatID("c_"+public))
			found += inChat
		}, &public, &inChat)
	if found == len(refs) {
		return chats, true
	}
	// Some are gone, or go by an ID from before a merge.
	all = true
	for _, ref := range refs {
		if m, isStored := r.rowOfRef(ref); isStored {
			chats = append(chats, r.showChat(r.party(m.chat)).ID)
		} else {
			all = false
		}
	}
	return chats, all
}

// IDsOf lists every ID of a chat: more than one if chats were merged into it.
func (r *Reader) IDsOf(chat domain.ChatID) (ids []domain.ChatID) {
	for _, merged := range r.mergedParties(r.partyByID(string(chat)).id) {
		ids = append(ids, domain.ChatID("c_"+merged.public))
	}
	return ids
}
