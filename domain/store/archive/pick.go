package archive

import (
	"fmt"

	"wamcp/domain"
)

// ChatPick selects a page of [Reader.NamedChats].
type ChatPick struct {
	// Query, if set, is a name or a number, or a part of one.
	Query string
	// NoImported leaves out the chats that exist only as a file.
	NoImported  bool
	Skip, Limit int
}

// PickChats lists a page of the chats that a person can choose among, and reports whether more follow.
func (r *Reader) PickChats(pick ChatPick) (chats []domain.Chat, hasMore bool) {
	condition := isNamedChat + ` AND ` + r.allowed("id")
	if pick.NoImported {
		condition += fmt.Sprintf(` AND origin != %d`, importedChat)
	}
	var found []*party
	if pick.Query == "" {
		found = mapped(column[int64](r.txn, `SELECT id FROM parties WHERE `+condition+` ORDER BY last_key DESC, id LIMIT ? OFFSET ?`, pick.Limit+1, pick.Skip), r.party)
	} else {
		found = r.matching(pick.Query, condition)
		found = found[min(pick.Skip, len(found)):]
	}
	return mapped(found[:min(pick.Limit, len(found))], r.showChat), len(found) > pick.Limit
}
