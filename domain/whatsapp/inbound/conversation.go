package inbound

import (
	"slices"
	"time"

	"go.mau.fi/whatsmeow/proto/waHistorySync"

	"wamcp/domain"
)

func (b *builder) conversation(c *waHistorySync.Conversation, kind waHistorySync.HistorySync_HistorySyncType) {
	jid := parseJID(c.GetID())
	extent := extentOf(c)
	extent.Chat = b.chat(jid)

	// An entry without a time takes that of the one before it.
	at := or(extent.Oldest, or(fromSeconds(c.GetConversationTimestamp()), undated))
	for _, entry := range slices.Backward(c.GetMessages()) {
		at = or(fromSeconds(entry.GetMessage().GetMessageTimestamp()), at)
		b.storedMessage(jid, entry.GetMessage(), at)
	}
	if extent.Chat == "" {
		return
	}
	b.History.Chats = append(b.History.Chats, extent)

	update := b.chatOf(c, extent.Chat)
	// Later pieces leave the count out, which must not read as zero.
	if kind == waHistorySync.HistorySync_INITIAL_BOOTSTRAP || kind != waHistorySync.HistorySync_ON_DEMAND && (c.UnreadCount != nil || c.GetMarkedAsUnread()) {
		update.Unread = unreadOf(c, extent.Newest)
	}
	b.Chats = append(b.Chats, update)
}

func extentOf(c *waHistorySync.Conversation) domain.HistoryChat {
	end := c.GetEndOfHistoryTransferType()
	extent := domain.HistoryChat{
		Start:  end == waHistorySync.Conversation_COMPLETE_AND_NO_MORE_MESSAGE_REMAIN_ON_PRIMARY,
		Denied: end == waHistorySync.Conversation_COMPLETE_ON_DEMAND_SYNC_WITH_MORE_MSG_ON_PRIMARY_BUT_NO_ACCESS,
	}
	for _, entry := range c.GetMessages() {
		at := fromSeconds(entry.GetMessage().GetMessageTimestamp())
		if !at.IsZero() && (extent.Oldest.IsZero() || at.Before(extent.Oldest)) {
			extent.Oldest = at
		}
		if at.After(extent.Newest) {
			extent.Newest = at
		}
	}
	return extent
}

func (b *builder) chatOf(c *waHistorySync.Conversation, chat domain.Address) domain.ChatUpdate {
	update := domain.ChatUpdate{Chat: chat}
	if c.EphemeralExpiration != nil {
		update.Timer = new(int(c.GetEphemeralExpiration()))
	}
	if kind := chat.Kind(); kind != domain.GroupChat && kind != domain.ChannelChat {
		return update
	}
	update.Name, update.Description = stated(c.GetName()), stated(c.GetDescription())
	for _, p := range c.Participant {
		if person := b.person(parseJID(p.GetUserJID())); person != "" {
			update.Members = append(update.Members, domain.Member{Person: person, Admin: p.GetRank() != waHistorySync.GroupParticipant_REGULAR})
		}
	}
	return update
}

// unreadOf is nil for a conversation with no time to count from.
func unreadOf(c *waHistorySync.Conversation, newest time.Time) *domain.Unread {
	// The field is unsigned, so a negative count would read as billions.
	count := int32(c.GetUnreadCount())
	if count < 0 || count == 0 && c.GetMarkedAsUnread() {
		count = 1
	}
	at := fromSeconds(c.GetConversationTimestamp())
	if newest.After(at) {
		at = newest
	}
	if at.IsZero() {
		return nil
	}
	return &domain.Unread{Count: int(count), At: at}
}
