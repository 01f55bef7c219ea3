package inbound

import (
	"cmp"
	"context"
	"slices"
	"time"

	"go.mau.fi/whatsmeow/proto/waHistorySync"
	"go.mau.fi/whatsmeow/types"

	"wamcp/domain"
)

// undated is the time of a stored message when neither it nor its neighbours have one.
var undated = time.Unix(0, 0)

// HistorySink takes what [Reader.History] makes of each part of a blob.
type HistorySink struct {
	// Secrets stores the keys that come with a part, except those of the messages whose IDs are unneeded.
	// It is called before the part is converted, which may take one of them.
	Secrets func(part []*waHistorySync.Conversation, unneeded map[string]bool) error
	Batch   func(domain.Batch) error
}

// History converts a blob, no message of which can be later than its announcement, into one batch or more.
// Each has History set. Only the last has the extents, so a blob that is cut off is no evidence of coverage.
func (r *Reader) History(ctx context.Context, blob *Blob, announced time.Time, sink HistorySink) error {
	b := r.begin(ctx)
	b.historyPeople(blob.Head)
	var extents []domain.HistoryChat
	sealedTargets := map[string]bool{}
	for part, err := range blob.parts(announced) {
		if err != nil {
			return err
		}
		if err := sink.Secrets(part.conversations, unneededSecrets(part.conversations, sealedTargets)); err != nil {
			return err
		}
		b.Messages = make([]domain.Incoming, 0, part.messages)
		for i, conversation := range part.conversations {
			extent := b.conversation(conversation, blob.Head.GetSyncType(), announced)
			extents = addExtent(extents, extent, i == 0 && part.continues)
		}
		b.History = &domain.History{Partial: true}
		if part.isLast {
			b.History = &domain.History{Chats: extents}
			for _, status := range slices.Backward(blob.Head.StatusV3Messages) {
				at := timeOr(fromSeconds(status.GetMessageTimestamp()), undated)
				b.storedMessage(types.StatusBroadcastJID, status, earlier(at, announced))
			}
			for _, record := range blob.Head.CallLogRecords {
				b.callRecord(record)
			}
		}
		sortByChat(b.Messages)
		batch, err := b.finish()
		if err != nil {
			return err
		}
		if err := sink.Batch(batch); err != nil {
			return err
		}
		// The aliases in b.others stay known to the later parts.
		b.Batch, b.seen = domain.Batch{}, nil
		clear(b.named)
	}
	return nil
}

// addExtent adds the extent of a conversation, or widens that of its previous part.
func addExtent(extents []domain.HistoryChat, next domain.HistoryChat, continues bool) []domain.HistoryChat {
	switch last := len(extents) - 1; {
	case next.Chat == "":
	case last < 0 || !continues:
		return append(extents, next)
	case !next.Oldest.IsZero():
		widen(&extents[last], next.Oldest)
		widen(&extents[last], next.Newest)
	}
	return extents
}

// historyPeople goes first, so that every message is read with all of the blob's aliases known.
func (b *builder) historyPeople(blob *waHistorySync.HistorySync) {
	b.link(b.owner, b.ownerHidden)
	for _, mapping := range blob.GetPhoneNumberToLidMappings() {
		b.alias(parseJID(mapping.GetPnJID()), parseJID(mapping.GetLidJID()))
	}
	for _, c := range blob.GetConversations() {
		if isPerson(parseJID(c.GetID())) {
			b.alias(parseJID(cmp.Or(c.GetPnJID(), c.GetID())), parseJID(cmp.Or(c.GetLidJID(), c.GetID())))
		}
	}
	for _, contact := range blob.GetInlineContacts() {
		phone, hidden := parseJID(contact.GetPnJID()), parseJID(contact.GetLidJID())
		b.alias(phone, hidden)
		b.name(b.person(cmp.Or(phone, hidden)), domain.SavedName, cmp.Or(contact.GetFullName(), contact.GetFirstName()), time.Time{})
	}
	b.usernames(blob)
	for _, name := range blob.GetPushnames() {
		b.name(b.person(parseJID(name.GetID())), domain.ChosenName, name.GetPushname(), time.Time{})
	}
}

// sortByChat brings each chat's messages together, oldest first, and otherwise keeps their order.
func sortByChat(messages []domain.Incoming) {
	type place struct {
		chat, index int
		second      int64
	}
	chats, places := map[domain.Address]int{}, make([]place, len(messages))
	for i := range messages {
		chat, ok := chats[messages[i].Chat]
		if !ok {
			chat = len(chats)
			chats[messages[i].Chat] = chat
		}
		places[i] = place{chat, i, messages[i].Time.Unix()}
	}
	compare := func(x, y place) int {
		return cmp.Or(cmp.Compare(x.chat, y.chat), cmp.Compare(x.second, y.second), cmp.Compare(x.index, y.index))
	}
	if slices.IsSortedFunc(places, compare) {
		return
	}
	slices.SortFunc(places, compare)
	unsorted := slices.Clone(messages)
	for i, p := range places {
		messages[i] = unsorted[p.index]
	}
}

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
