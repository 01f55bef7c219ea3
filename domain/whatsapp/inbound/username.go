package inbound

import (
	"cmp"
	"strings"
	"time"

	"go.mau.fi/whatsmeow/proto/waHistorySync"

	"wamcp/domain"
)

// usernames records what the phone calls people who have no other name: a username, or else
// a display name, which for somebody whose number is hidden is that number with most digits masked.
func (b *builder) usernames(blob *waHistorySync.HistorySync) {
	for _, c := range blob.GetConversations() {
		if c.Username == nil && c.DisplayName == nil {
			continue
		}
		person, shown := b.person(parseJID(c.GetID())), c.GetDisplayName()
		if strings.HasPrefix(shown, "+") && strings.Contains(shown, "∙") {
			b.name(person, domain.NumberAsName, shown, time.Time{})
			shown = ""
		}
		b.name(person, domain.Username, cmp.Or(c.GetUsername(), shown), time.Time{})
	}
	for _, contact := range blob.GetInlineContacts() {
		b.name(b.person(parseJID(cmp.Or(contact.GetPnJID(), contact.GetLidJID()))), domain.Username, contact.GetUsername(), time.Time{})
	}
}
