package archive

import (
	"fmt"
	"time"

	"wamcp/domain"
)

// KnownChat is a chat with the time of its newest message, which is zero if it has none.
type KnownChat struct {
	domain.Chat
	LastAt time.Time
}

// KnownChats lists the readable chats that have messages, here or on the phone, in the order in which the archive came to know them.
func (r *Reader) KnownChats() []KnownChat {
	ids := r.intColumn(fmt.Sprintf(`SELECT id FROM parties p WHERE merged_into IS NULL AND origin != %d AND %s AND (last_key > 0
		OR id IN (SELECT chat FROM named_chats)
		OR kind = 'group' AND EXISTS (SELECT 1 FROM members WHERE chat = p.id AND %s AND NOT gone)) ORDER BY id`,
		importedSender, r.allowed("id"), idIs("person", owner)))
	return mapped(ids, func(id int64) KnownChat {
		p := r.party(id)
		known := KnownChat{Chat: r.showChat(p)}
		if p.lastKey > 0 {
			known.LastAt = r.time(secondOf(p.lastKey))
		}
		return known
	})
}

// IsRestricted reports whether read_allow binds r.
func (r *Reader) IsRestricted() bool { return r.allow != nil }
