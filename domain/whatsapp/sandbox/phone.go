package sandbox

import (
	"slices"

	"go.mau.fi/whatsmeow/proto/waE2E"
	hist "go.mau.fi/whatsmeow/proto/waHistorySync"
)

// handlePeerRequest is the owner's phone answering the client.
func (s *Server) handlePeerRequest(n node) {
	m, err := s.link.open(s.self, s.self.lid(), child(n, "enc"))
	if err != nil {
		s.problem("the phone could not decrypt %s: %v", attr(n, "id"), err)
		return
	}
	s.counters["phone requests"]++
	switch request := m.GetProtocolMessage().GetPeerDataOperationRequestMessage(); {
	case s.takeFault(PhoneSilent) != nil:
	case request.GetHistorySyncOnDemandRequest() != nil:
		s.olderMessages(attr(n, "id"), request.HistorySyncOnDemandRequest)
	case request.GetPlaceholderMessageResendRequest() != nil:
		s.copyMessages(attr(n, "id"), request)
	case m.GetProtocolMessage().GetAppStateSyncKeyRequest() != nil:
		s.shareAppState()
	default:
		s.problem("the phone does not understand %v", m)
	}
}

func (s *Server) olderMessages(requestID string, q *waE2E.PeerDataOperationRequestMessage_HistorySyncOnDemandRequest) {
	key := s.chatKey(q.GetChatJID())
	if key == "" {
		return
	}
	chat := oldestFirst(s.chats[key])
	end := slices.IndexFunc(chat, func(r *record) bool { return r.id == q.GetOldestMsgID() })
	if end < 0 { // despite its name, the timestamp is in seconds
		for end = 0; end < len(chat) && chat[end].time.Unix() < q.GetOldestMsgTimestampMS(); end++ {
		}
	}
	start := max(0, end-max(0, int(q.GetOnDemandMsgCount())))
	blob := s.historyBlob(hist.HistorySync_ON_DEMAND, chat[start:end])
	if start == end {
		blob.Conversations = []*hist.Conversation{s.conversation(key)}
	}
	state := hist.Conversation_COMPLETE_AND_NO_MORE_MESSAGE_REMAIN_ON_PRIMARY
	if start > 0 {
		state = hist.Conversation_COMPLETE_BUT_MORE_MESSAGES_REMAIN_ON_PRIMARY
	}
	blob.Conversations[0].EndOfHistoryTransferType = &state
	s.announce(blob, requestID)
}

func (s *Server) copyMessages(requestID string, q *waE2E.PeerDataOperationRequestMessage) {
	answer := &waE2E.PeerDataOperationRequestResponseMessage{PeerDataOperationRequestType: q.PeerDataOperationRequestType, StanzaID: &requestID}
	for _, item := range q.PlaceholderMessageResendRequest {
		key := item.GetMessageKey()
		r := s.records[key.GetID()]
		if r == nil || r.chat != s.chatKey(key.GetRemoteJID()) || key.GetFromMe() != (r.sender == s.self) || r.body.GetViewOnceMessageV2() != nil {
			continue
		}
		answer.PeerDataOperationResult = append(answer.PeerDataOperationResult, &waE2E.PeerDataOperationRequestResponseMessage_PeerDataOperationResult{
			PlaceholderMessageResendResponse: &waE2E.PeerDataOperationRequestResponseMessage_PeerDataOperationResult_PlaceholderMessageResendResponse{
				WebMessageInfoBytes: encode(s.webMessage(r)),
			},
		})
	}
	s.fromPhone(&waE2E.ProtocolMessage{Type: waE2E.ProtocolMessage_PEER_DATA_OPERATION_REQUEST_RESPONSE_MESSAGE.Enum(), PeerDataOperationRequestResponseMessage: answer})
}
