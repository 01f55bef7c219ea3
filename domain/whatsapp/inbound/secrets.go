package inbound

import (
	"maps"
	"time"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/proto/waHistorySync"
)

// secretLife is far beyond the 15 minutes in which a message can be edited, and the two weeks that an edit may be queued.
const secretLife = 30 * 24 * time.Hour

// unneededSecrets returns the IDs of the messages under whose secrets nothing is left to decrypt: old texts and files.
// Polls, events and the messages of a community get encrypted answers at any age.
// sealedTargets collects the IDs that sealed changes name, over all the parts of a blob.
func unneededSecrets(conversations []*waHistorySync.Conversation, sealedTargets map[string]bool) map[string]bool {
	unneeded, needed := map[string]bool{}, map[string]bool{}
	for _, conversation := range conversations {
		inCommunity := conversation.GetIsDefaultSubgroup() || conversation.GetParentGroupID() != ""
		for _, entry := range conversation.GetMessages() {
			m := entry.GetMessage()
			switch seal := sealedPart(m.GetMessage()); {
			case seal != nil:
				sealedTargets[seal.key.GetID()] = true
			case !inCommunity && isTextOrFile(m.GetMessage()) && time.Since(timeOf(entry)) > secretLife:
				unneeded[m.GetKey().GetID()] = true
			default:
				needed[m.GetKey().GetID()] = true // an ID may recur in another chat
			}
		}
	}
	maps.DeleteFunc(unneeded, func(id string, _ bool) bool { return needed[id] || sealedTargets[id] })
	return unneeded
}

func isTextOrFile(m *waE2E.Message) bool {
	return m.GetConversation() != "" || m.GetExtendedTextMessage() != nil || m.GetImageMessage() != nil || m.GetVideoMessage() != nil ||
		m.GetAudioMessage() != nil || m.GetDocumentMessage() != nil || m.GetStickerMessage() != nil
}
