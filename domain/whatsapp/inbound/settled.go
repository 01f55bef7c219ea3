package inbound

import (
	"time"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/proto/waHistorySync"
)

// settledAfter is far beyond the 15 minutes in which a message can be edited, and the two weeks that an edit may be queued.
const settledAfter = 30 * 24 * time.Hour

// Settled returns the IDs of a blob's messages under whose secrets nothing is left to decrypt: old texts and files.
// Polls, events and the messages of a community get encrypted answers at any age.
func Settled(blob *waHistorySync.HistorySync, now time.Time) map[string]bool {
	settled := map[string]bool{}
	var wanted []string
	for _, conversation := range blob.GetConversations() {
		inCommunity := conversation.GetIsDefaultSubgroup() || conversation.GetParentGroupID() != ""
		for _, entry := range conversation.GetMessages() {
			m := entry.GetMessage()
			switch part := sealedPart(m.GetMessage()); {
			case part != nil:
				wanted = append(wanted, part.key.GetID())
			case !inCommunity && isTextOrFile(m.GetMessage()) && now.Sub(fromSeconds(m.GetMessageTimestamp())) > settledAfter:
				settled[m.GetKey().GetID()] = true
			default:
				wanted = append(wanted, m.GetKey().GetID()) // an ID may recur in another chat
			}
		}
	}
	for _, id := range wanted {
		delete(settled, id)
	}
	return settled
}

func isTextOrFile(m *waE2E.Message) bool {
	return m.GetConversation() != "" || m.GetExtendedTextMessage() != nil || m.GetImageMessage() != nil || m.GetVideoMessage() != nil ||
		m.GetAudioMessage() != nil || m.GetDocumentMessage() != nil || m.GetStickerMessage() != nil
}
