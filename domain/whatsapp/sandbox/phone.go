package sandbox

import (
	"slices"
	"strings"
	"time"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/proto/waE2E"
	hist "go.mau.fi/whatsmeow/proto/waHistorySync"
	"go.mau.fi/whatsmeow/types"
)

type (
	historyRequest = waE2E.PeerDataOperationRequestMessage_HistorySyncOnDemandRequest
	stateCopy      = waE2E.PeerDataOperationRequestResponseMessage_PeerDataOperationResult_SyncDSnapshotFatalRecoveryResponse
	peerResult     = waE2E.PeerDataOperationRequestResponseMessage_PeerDataOperationResult
	messageCopy    = waE2E.PeerDataOperationRequestResponseMessage_PeerDataOperationResult_PlaceholderMessageResendResponse
)

// handlePeerRequest is the owner's phone answering the client.
func (s *Server) handlePeerRequest(n node) {
	m, err := s.link.open(s.self, s.self.lid(), child(n, "enc"))
	if err != nil {
		s.problem("the phone could not decrypt %s: %v", attr(n, "id"), err)
		return
	}
	s.counters["phone requests"]++
	id, request := attr(n, "id"), m.GetProtocolMessage().GetPeerDataOperationRequestMessage()
	answer := func(results ...*peerResult) {
		s.fromPhone(&waE2E.ProtocolMessage{
			Type: waE2E.ProtocolMessage_PEER_DATA_OPERATION_REQUEST_RESPONSE_MESSAGE.Enum(),
			PeerDataOperationRequestResponseMessage: &waE2E.PeerDataOperationRequestResponseMessage{
				PeerDataOperationRequestType: request.PeerDataOperationRequestType, StanzaID: &id, PeerDataOperationResult: results,
			},
		})
	}
	switch {
	case s.takeFault(PhoneSilent) != nil:
	case request.GetHistorySyncOnDemandRequest() != nil:
		s.olderMessages(id, request.HistorySyncOnDemandRequest)
	case request.GetPlaceholderMessageResendRequest() != nil:
		answer(s.copyMessages(request)...)
	case request.GetSyncdCollectionFatalRecoveryRequest() != nil:
		answer(s.copyState(request.SyncdCollectionFatalRecoveryRequest.GetCollectionName()))
	case m.GetProtocolMessage().GetAppStateSyncKeyRequest() != nil:
		s.shareAppState()
	default:
		s.problem("the phone does not understand %v", m)
	}
}

// copyMessages answers a request for messages that the client could not decrypt. View-once ones are withheld.
func (s *Server) copyMessages(q *waE2E.PeerDataOperationRequestMessage) (copies []*peerResult) {
	for _, item := range q.PlaceholderMessageResendRequest {
		key := item.GetMessageKey()
		r := s.records[key.GetID()]
		if r != nil && r.chat == s.findChat(key.GetRemoteJID()) && key.GetFromMe() == (r.sender == s.self) && r.body.GetViewOnceMessageV2() == nil {
			copies = append(copies, &peerResult{PlaceholderMessageResendResponse: &messageCopy{WebMessageInfoBytes: encode(s.webMessage(r, ""))}})
		}
	}
	return copies
}

// olderMessages is the phone's answer to a request for the page before an anchor.
// A direct chat is found by either address, and the answer uses the one that was asked for.
func (s *Server) olderMessages(requestID string, q *historyRequest) {
	c, mode := s.findChat(q.GetChatJID()), ByLID
	if strings.HasSuffix(q.GetChatJID(), "@"+types.DefaultUserServer) {
		mode = ByNumber
	}
	if c == nil || s.ignores(q, c, mode) {
		return
	}
	var page []*record
	end := hist.Conversation_COMPLETE_ON_DEMAND_SYNC_WITH_MORE_MSG_ON_PRIMARY_BUT_NO_ACCESS
	switch f := s.takeFault(DenyHistory, DenyAccess, NoHistory, EmptyEnd); {
	case f == nil:
		page, end = s.pageBefore(q, c)
	case f.Kind == EmptyEnd:
		end = hist.Conversation_COMPLETE_AND_NO_MORE_MESSAGE_REMAIN_ON_PRIMARY
	case f.Kind == DenyAccess:
		s.notifyHistory(&waE2E.HistorySyncNotification{
			SyncType:            waE2E.HistorySyncType_MESSAGE_ACCESS_STATUS.Enum(),
			MessageAccessStatus: &waE2E.HistorySyncMessageAccessStatus{CompleteAccessGranted: new(false)},
		}, requestID)
		return
	case f.Kind == NoHistory:
		s.notifyHistory(&waE2E.HistorySyncNotification{SyncType: waE2E.HistorySyncType_NO_HISTORY.Enum()}, requestID)
		return
	}
	blob := s.historyBlob(hist.HistorySync_ON_DEMAND, page, mode)
	if len(page) == 0 {
		blob.Conversations = []*hist.Conversation{c.conversation(mode)}
	}
	if s.takeFault(OmitEndMarker) == nil {
		blob.Conversations[0].EndOfHistoryTransferType = &end
	}
	s.announce(blob, requestID)
}

func (s *Server) ignores(q *historyRequest, c *chat, mode Addressing) bool {
	var relevant []FaultKind
	if strings.HasPrefix(q.GetOldestMsgID(), whatsmeow.WebMessageIDPrefix) {
		relevant = append(relevant, IgnoreWebAnchor)
	}
	if c.peer != nil && mode == ByNumber {
		relevant = append(relevant, HistoryOnlyByLID)
	} else if c.peer != nil {
		relevant = append(relevant, HistoryOnlyByNumber)
	}
	return s.takeFault(relevant...) != nil
}

// pageBefore goes by the anchor's time if the phone does not know its ID.
func (s *Server) pageBefore(q *historyRequest, c *chat) ([]*record, hist.Conversation_EndOfHistoryTransferType) {
	anchor := s.records[q.GetOldestMsgID()]
	if anchor == nil || anchor.chat != c {
		anchor = &record{time: time.Unix(q.GetOldestMsgTimestampMS(), 0)} // in seconds, despite its name
	}
	size := max(0, int(q.GetOnDemandMsgCount()))
	if s.opts.PageSize > 0 {
		size = min(size, s.opts.PageSize)
	}
	all := c.oldestFirst()
	end, _ := slices.BinarySearchFunc(all, anchor, byTime)
	if end <= size {
		return all[:end], hist.Conversation_COMPLETE_AND_NO_MORE_MESSAGE_REMAIN_ON_PRIMARY
	}
	return all[end-size : end], hist.Conversation_COMPLETE_BUT_MORE_MESSAGES_REMAIN_ON_PRIMARY
}
