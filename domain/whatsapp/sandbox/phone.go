package sandbox

import (
	"go.mau.fi/whatsmeow/proto/waE2E"
)

type (
	peerResult  = waE2E.PeerDataOperationRequestResponseMessage_PeerDataOperationResult
	messageCopy = waE2E.PeerDataOperationRequestResponseMessage_PeerDataOperationResult_PlaceholderMessageResendResponse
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
	case request.GetSyncdCollectionFatalRecoveryRequest() != nil:
		s.copyState(attr(n, "id"), request)
	case m.GetProtocolMessage().GetAppStateSyncKeyRequest() != nil:
		s.shareAppState()
	default:
		s.problem("the phone does not understand %v", m)
	}
}

// copyMessages answers a request for messages that the client could not decrypt. View-once ones are withheld.
func (s *Server) copyMessages(requestID string, q *waE2E.PeerDataOperationRequestMessage) {
	answer := &waE2E.PeerDataOperationRequestResponseMessage{PeerDataOperationRequestType: q.PeerDataOperationRequestType, StanzaID: &requestID}
	for _, item := range q.PlaceholderMessageResendRequest {
		key := item.GetMessageKey()
		r := s.records[key.GetID()]
		if r == nil || r.chat != s.findChat(key.GetRemoteJID()) || key.GetFromMe() != (r.sender == s.self) || r.body.GetViewOnceMessageV2() != nil {
			continue
		}
		answer.PeerDataOperationResult = append(answer.PeerDataOperationResult, &peerResult{
			PlaceholderMessageResendResponse: &messageCopy{WebMessageInfoBytes: encode(s.webMessage(r, ""))},
		})
	}
	s.fromPhone(&waE2E.ProtocolMessage{
		Type: waE2E.ProtocolMessage_PEER_DATA_OPERATION_REQUEST_RESPONSE_MESSAGE.Enum(), PeerDataOperationRequestResponseMessage: answer,
	})
}
