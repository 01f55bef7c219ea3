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

// History converts a downloaded blob, no message of which can be later than its announcement. The batch's History is always set.
func (r *Reader) History(ctx context.Context, blob *waHistorySync.HistorySync, announced time.Time) (domain.Batch, error) {
	b := r.begin(ctx)
	b.History = &domain.History{}
	b.historyPeople(blob)

	entries := 0
	for _, conversation := range blob.GetConversations() {
		entries += len(conversation.GetMessages())
	}
	b.Messages = slices.Grow(b.Messages, entries)
	for _, conversation := range blob.GetConversations() {
		b.conversation(conversation, blob.GetSyncType(), announced)
	}
	for _, status := range slices.Backward(blob.GetStatusV3Messages()) {
		b.storedMessage(types.StatusBroadcastJID, status, earlier(or(fromSeconds(status.GetMessageTimestamp()), undated), announced))
	}
	for _, record := range blob.GetCallLogRecords() {
		b.callRecord(record)
	}
	sortByChat(b.Messages)
	return b.finish()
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
