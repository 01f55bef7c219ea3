package inbound_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"go.mau.fi/whatsmeow/proto/waCommon"
	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/proto/waHistorySync"
	"go.mau.fi/whatsmeow/proto/waWeb"
	"google.golang.org/protobuf/proto"

	"wamcp/domain"
	"wamcp/domain/whatsapp/inbound"
)

// longConversation has three messages a second, the newest at sent. Their IDs count back from it.
func longConversation(chat string, messages int) *waHistorySync.Conversation {
	c := &waHistorySync.Conversation{ID: &chat}
	for i := range messages {
		c.Messages = append(c.Messages, &waHistorySync.HistorySyncMsg{Message: &waWeb.WebMessageInfo{
			Key:              &waCommon.MessageKey{ID: new(fmt.Sprint(i)), FromMe: new(true)},
			MessageTimestamp: new(uint64(sent.Unix()) - uint64(i/3)),
			Message:          &waE2E.Message{Conversation: new(fmt.Sprintf("text %d.", i))},
		}})
	}
	return c
}

func messagesOf(parts []domain.Batch) (all []domain.Incoming) {
	for _, part := range slices.Backward(parts) {
		all = append(all, part.Messages...)
	}
	return all
}

func TestALargeBlobComesInPartsAndOnlyTheLastIsEvidence(t *testing.T) {
	// The first conversation fills a part exactly, and the second takes three.
	const first, second = 2500, 5500
	history := &waHistorySync.HistorySync{Conversations: []*waHistorySync.Conversation{longConversation(group, first), longConversation(ana, second)}}
	parts := newRig(t).historyParts(t, history)
	same(t, len(parts), 4)
	for i, part := range parts[:3] {
		same(t, *part.History, domain.History{Partial: true})
		if older := parts[i+1].Messages; i > 0 && !older[len(older)-1].Time.Before(part.Messages[0].Time) {
			t.Errorf("parts %d and %d share a second", i, i+1)
		}
	}
	oldest := func(messages int) time.Time { return time.Unix(sent.Unix()-int64(messages-1)/3, 0) }
	same(t, *parts[3].History, domain.History{Chats: []domain.HistoryChat{
		{Chat: group, Oldest: oldest(first), Newest: oldest(1)}, {Chat: ana, Oldest: oldest(second), Newest: oldest(1)},
	}})
	messages := messagesOf(parts[1:])
	same(t, len(messages), second)
	for i, m := range messages {
		same(t, m.ID, fmt.Sprint(second-1-i))
	}
}

func TestABlobThatIsDamagedHalfwayGivesNoEvidence(t *testing.T) {
	encoded, err := proto.MarshalOptions{AllowPartial: true}.Marshal(&waHistorySync.HistorySync{Conversations: []*waHistorySync.Conversation{longConversation(ana, 5500)}})
	check(t, err)
	if _, err := inbound.ReadBlob(encoded[:len(encoded)/2]); !errors.Is(err, inbound.ErrMalformed) {
		t.Errorf("half a blob gave %v", err)
	}
	encoded[bytes.Index(encoded, []byte("text 3500."))-1] = 0x7f // the text's length
	parts, err := newRig(t).encodedHistory(encoded)
	if !errors.Is(err, inbound.ErrMalformed) || len(parts) != 1 {
		t.Fatalf("got %d parts and %v", len(parts), err)
	}
	same(t, *parts[0].History, domain.History{Partial: true})
}

func TestAnEntryFromTheFutureAtAPartsEdgeSplitsNoSecond(t *testing.T) {
	c := longConversation(ana, 3000)
	// The part is full after this entry, whose neighbours are of one second.
	c.Messages[2500].Message.MessageTimestamp = new(uint64(time.Now().AddDate(5, 0, 0).Unix()))
	parts := newRig(t).historyParts(t, &waHistorySync.HistorySync{Conversations: []*waHistorySync.Conversation{c}})
	same(t, len(parts), 2)
	same(t, parts[0].Messages[0].ID, "2501")
	same(t, len(messagesOf(parts)), 3000)
}

func TestAPageThatWasAskedForStaysWhole(t *testing.T) {
	page := &waHistorySync.HistorySync{SyncType: waHistorySync.HistorySync_ON_DEMAND.Enum()}
	page.Conversations = append(page.Conversations, longConversation(ana, 3000))
	same(t, len(newRig(t).historyParts(t, page)), 1)
}
