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
	for part, err := range blob.parts() {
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
			b.statusesAndCalls(blob.Head, announced)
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

func (b *builder) statusesAndCalls(head *waHistorySync.HistorySync, announced time.Time) {
	for _, status := range slices.Backward(head.GetStatusV3Messages()) {
		b.storedMessage(types.StatusBroadcastJID, status, earlier(timeOr(fromSeconds(status.GetMessageTimestamp()), undated), announced))
	}
	for _, record := range head.GetCallLogRecords() {
		b.callRecord(record)
	}
}

// addExtent adds the extent of a conversation, or widens that of its previous part.
func addExtent(extents []domain.HistoryChat, next domain.HistoryChat, continues bool) []domain.HistoryChat {
	last := len(extents) - 1
	switch {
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
