package archive

import "wamcp/domain"

// Members is what it takes to tell people apart by name alone.
type Members struct {
	Owner domain.Person
	// Others are all who are or were in some chats.
	Others []domain.Person
}

// MembersOf leaves out the chats that may not be read.
func (r *Reader) MembersOf(chats []domain.ChatID) Members {
	var ids []int64
	for _, id := range chats {
		if chat, err := r.chat(id); err == nil {
			ids = append(ids, chat.id)
		}
	}
	members := Members{Owner: r.Me()}
	var scanned party
	r.each(`SELECT id, public, kind, origin, phone, name, name_source FROM parties
		WHERE id != ? AND id IN (SELECT person FROM members WHERE chat IN (SELECT value FROM json_each(?)))`, args{owner, r.encode(ids)}, func() {
		member := scanned // a copy, since a party remembers how it was shown
		members.Others = append(members.Others, r.showPerson(&member))
	}, &scanned.id, &scanned.public, &scanned.kind, &scanned.origin, &scanned.phone, &scanned.name, &scanned.source)
	return members
}
