package inbound

import (
	"slices"
	"time"

	"go.mau.fi/whatsmeow/proto/waHistorySync"

	"wamcp/domain"
)

// clockDrift is how far ahead of WhatsApp's clock a phone's may be. A time within it is kept, but is no evidence.
const clockDrift = 10 * time.Minute

// conversation converts a chat and its messages, and returns their extent.
func (b *builder) conversation(c *waHistorySync.Conversation, kind waHistorySync.HistorySync_HistorySyncType, announced time.Time) domain.HistoryChat {
	jid := parseJID(c.GetID())
	extent := extentOf(c, announced)
	extent.Chat = b.chat(jid)

	// Phones date some messages years ahead. The second before the announcement keeps them behind all that comes live.
	latest := fromSeconds(c.GetConversationTimestamp())
	if latest.After(announced) {
		latest = timeOr(extent.Newest, announced.Add(-time.Second))
	}
	// An entry without a time takes that of the one before it. One from the future takes that of the one after it, if it can.
	entries, at := c.GetMessages(), timeOr(extent.Oldest, timeOr(latest, undated))
	for i, entry := range slices.Backward(entries) {
		stated := timeOf(entry)
		if stated.After(announced.Add(clockDrift)) {
			stated = timeOr(oldestTime(entries[:i], announced), timeOr(extent.Newest, timeOr(latest, announced.Add(-time.Second))))
		}
		at = timeOr(stated, at)
		b.storedMessage(jid, entry.GetMessage(), at)
	}
	if extent.Chat == "" {
		return extent
	}
	b.conversationMarks(c, extent.Chat, kind)
	update := b.chatOf(c, extent.Chat)
	// Later pieces leave the count out, which must not read as zero.
	if kind == waHistorySync.HistorySync_INITIAL_BOOTSTRAP || kind != waHistorySync.HistorySync_ON_DEMAND && (c.UnreadCount != nil || c.GetMarkedAsUnread()) {
		update.Unread = unreadOf(c, latest, extent.Newest)
	}
	b.Chats = append(b.Chats, update)
	return extent
}

func timeOf(entry *waHistorySync.HistorySyncMsg) time.Time {
	return fromSeconds(entry.GetMessage().GetMessageTimestamp())
}

// oldestTime is the first time that can be right among entries, which come newest first. It is zero if none can.
func oldestTime(entries []*waHistorySync.HistorySyncMsg, announced time.Time) time.Time {
	for _, entry := range slices.Backward(entries) {
		if at := timeOf(entry); !at.IsZero() && !at.After(announced) {
			return at
		}
	}
	return time.Time{}
}

func extentOf(c *waHistorySync.Conversation, announced time.Time) domain.HistoryChat {
	end := c.GetEndOfHistoryTransferType()
	extent := domain.HistoryChat{
		Start:  end == waHistorySync.Conversation_COMPLETE_AND_NO_MORE_MESSAGE_REMAIN_ON_PRIMARY,
		Denied: end == waHistorySync.Conversation_COMPLETE_ON_DEMAND_SYNC_WITH_MORE_MSG_ON_PRIMARY_BUT_NO_ACCESS,
	}
	for _, entry := range c.GetMessages() {
		if at := timeOf(entry); !at.IsZero() && !at.After(announced) {
			widen(&extent, at)
		}
	}
	return extent
}

func widen(extent *domain.HistoryChat, at time.Time) {
	if extent.Oldest.IsZero() || at.Before(extent.Oldest) {
		extent.Oldest = at
	}
	if at.After(extent.Newest) {
		extent.Newest = at
	}
}

func (b *builder) chatOf(c *waHistorySync.Conversation, chat domain.Address) domain.ChatUpdate {
	update := domain.ChatUpdate{Chat: chat}
	if c.EphemeralExpiration != nil {
		update.Timer = new(int(c.GetEphemeralExpiration()))
	}
	if kind := chat.Kind(); kind != domain.GroupChat && kind != domain.ChannelChat {
		return update
	}
	update.Name, update.Description = nonEmpty(c.GetName()), nonEmpty(c.GetDescription())
	for _, p := range c.Participant {
		if person := b.person(parseJID(p.GetUserJID())); person != "" {
			update.Members = append(update.Members, domain.Member{Person: person, Admin: p.GetRank() != waHistorySync.GroupParticipant_REGULAR})
		}
	}
	return update
}

// unreadOf is nil for a conversation with no time to count from.
func unreadOf(c *waHistorySync.Conversation, at, newest time.Time) *domain.Unread {
	// The field is unsigned, so a negative count would read as billions.
	count := int32(c.GetUnreadCount())
	if count < 0 || count == 0 && c.GetMarkedAsUnread() {
		count = 1
	}
	if newest.After(at) {
		at = newest
	}
	if at.IsZero() {
		return nil
	}
	return &domain.Unread{Count: int(count), At: at}
}
