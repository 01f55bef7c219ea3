package archive

import "wamcp/domain"

// NamedChats lists every chat that a name can select, the address book included, most recently active first.
func (r *Reader) NamedChats() (chats []domain.Chat) {
	for _, p := range r.load(isNamedChat + ` AND ` + r.allowed("id")) {
		chats = append(chats, r.showChat(p))
	}
	return chats
}
