package sandbox

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"io"
	"slices"
	"time"

	"go.mau.fi/whatsmeow/proto/waE2E"
	hist "go.mau.fi/whatsmeow/proto/waHistorySync"
	"go.mau.fi/whatsmeow/proto/waWeb"
	"google.golang.org/protobuf/proto"
)

// historyBlob takes records oldest first and lists each conversation newest first.
// Here and below, an empty mode means each chat's own.
func (s *Server) historyBlob(kind hist.HistorySync_HistorySyncType, list []*record, mode Addressing) *hist.HistorySync {
	blob := &hist.HistorySync{SyncType: &kind, PhoneNumberToLidMappings: mappings(list)}
	conversations := map[*chat]*hist.Conversation{}
	for _, r := range slices.Backward(list) {
		conv := conversations[r.chat]
		if conv == nil {
			conv = r.chat.conversation(mode)
			conv.ConversationTimestamp = new(uint64(r.time.Unix()))
			if kind == hist.HistorySync_INITIAL_BOOTSTRAP {
				conv.UnreadCount = new(uint32(len(r.chat.unread)))
			}
			conversations[r.chat] = conv
			blob.Conversations = append(blob.Conversations, conv)
		}
		conv.Messages = append(conv.Messages, &hist.HistorySyncMsg{Message: s.webMessage(r, mode)})
		r.extras.addTo(conv)
	}
	s.markHistory(blob)
	return blob
}

// mappings pairs the addresses of the senders and peers in list.
func mappings(list []*record) (pairs []*hist.PhoneNumberToLIDMapping) {
	seen := map[*person]bool{}
	for _, r := range list {
		for _, p := range []*person{r.sender, r.chat.peer} {
			if p != nil && !p.hidden() && p.Addressing != NumberOnly && !seen[p] {
				seen[p] = true
				pairs = append(pairs, &hist.PhoneNumberToLIDMapping{PnJID: new(p.pn().String()), LidJID: new(p.lid().String())})
			}
		}
	}
	return pairs
}

// conversation is c without its messages.
func (c *chat) conversation(mode Addressing) *hist.Conversation {
	conv := &hist.Conversation{}
	p, g := c.peer, c.group
	switch {
	case p != nil:
		if mode = cmp.Or(mode, p.Addressing); mode == ByNumber {
			conv.LidJID = new(p.lid().String())
		} else if !p.hidden() && mode != NumberOnly {
			conv.PnJID = new(p.pn().String())
		}
		conv.TcToken, conv.TcTokenTimestamp = digest([]byte(p.Phone))[:11], new(uint64(time.Now().Unix()))
		conv.EphemeralExpiration = new(seconds(p.Timer))
	case g != nil:
		conv.Name, conv.Description, conv.EphemeralExpiration = new(g.name), new(g.description), new(seconds(g.timer))
		for _, m := range g.members() {
			entry := &hist.GroupParticipant{UserJID: new(m.lid().String())}
			if g.ranks[m] == admin {
				entry.Rank = hist.GroupParticipant_ADMIN.Enum()
			}
			conv.Participant = append(conv.Participant, entry)
		}
	case c.channel != nil:
		conv.Name = new(c.channel.Name)
	}
	conv.ID = new(c.jid(mode).String())
	return conv
}

// webMessage is r as it stands now, with the changes that were made to it.
func (s *Server) webMessage(r *record, mode Addressing) *waWeb.WebMessageInfo {
	mode = cmp.Or(mode, r.chat.mode(r.sender))
	key := s.keyFor(r, s.self, mode)
	m := &waWeb.WebMessageInfo{Key: key, Participant: key.Participant, MessageTimestamp: new(uint64(r.time.Unix()))}
	if r.stub != 0 {
		m.MessageStubType, m.MessageStubParameters = r.stub.Enum(), r.parameters
		return m
	}
	m.Message = r.body
	m.MessageSecret = r.secret()
	if r.edit != nil {
		m.Message = &waE2E.Message{EditedMessage: &waE2E.FutureProofMessage{Message: r.edit}}
	}
	if r.sender == s.self {
		m.Status = waWeb.WebMessageInfo_SERVER_ACK.Enum()
	}
	if peer := r.chat.peer; peer != nil && !r.readAt.IsZero() {
		m.Status = waWeb.WebMessageInfo_READ.Enum()
		m.UserReceipt = []*waWeb.UserReceipt{{UserJID: new(peer.address(mode).String()), ReadTimestamp: new(r.readAt.Unix())}}
	}
	for _, by := range r.reactions {
		m.Reactions = append(m.Reactions, &waWeb.Reaction{
			Key: s.keyFor(by, s.self, mode), Text: new(textOf(by.body)), SenderTimestampMS: new(by.time.UnixMilli()),
		})
	}
	for _, by := range r.votes {
		m.PollUpdates = append(m.PollUpdates, &waWeb.PollUpdate{
			PollUpdateMessageKey: s.keyFor(by, s.self, mode), Vote: by.vote, SenderTimestampMS: new(by.time.UnixMilli()),
		})
	}
	return m
}

// announce uploads blob and has the phone tell the client where it is.
func (s *Server) announce(blob *hist.HistorySync, requestID string) {
	if first := blob.Conversations; len(first) > 0 && len(first[0].Messages) > 0 && s.takeFault(OmitKey) != nil {
		first[0].Messages[0].Message.Key = nil
	}
	packed := pack(zlib.NewWriterLevel, must(proto.MarshalOptions{AllowPartial: true}.Marshal(blob)))
	note := &waE2E.HistorySyncNotification{
		SyncType: waE2E.HistorySyncType(blob.GetSyncType()).Enum(), ChunkOrder: blob.ChunkOrder, Progress: blob.Progress,
	}
	if s.opts.InlineBootstrap && blob.GetSyncType() == hist.HistorySync_INITIAL_BOOTSTRAP {
		note.InitialHistBootstrapInlinePayload = packed
	} else {
		u := s.encryptMedia(historyMedia, packed, false)
		note.DirectPath = &u.path
		note.MediaKey = u.key
		note.FileSHA256 = u.hash
		note.FileEncSHA256 = u.sealed
		note.FileLength = new(uint64(len(packed)))
	}
	s.counters["history blobs"]++
	for _, conv := range blob.Conversations {
		s.counters["history messages"] += len(conv.Messages)
	}
	s.notifyHistory(note, requestID)
}

func (s *Server) notifyHistory(note *waE2E.HistorySyncNotification, requestID string) {
	if requestID != "" {
		note.PeerDataRequestSessionID = &requestID
	}
	s.fromPhone(&waE2E.ProtocolMessage{Type: waE2E.ProtocolMessage_HISTORY_SYNC_NOTIFICATION.Enum(), HistorySyncNotification: note})
}

// announceAgain is the phone's answer to "this piece could not be downloaded": the same piece at a new path,
// in a notification that names the first.
func (s *Server) announceAgain(id string) {
	s.counters["history asked again"]++
	var note *waE2E.HistorySyncNotification
	if first := s.link.resend[id]; first != nil {
		note = proto.CloneOf(first.body.GetProtocolMessage().GetHistorySyncNotification())
	}
	if note == nil {
		s.problem("%s announced no history", id)
		return
	}
	if uploaded := s.blobAt(note.GetDirectPath()); uploaded != nil && s.takeFault(PhoneSilent) == nil {
		note.DirectPath, note.OriginalMessageID = new(s.host(&blob{data: uploaded.data})), &id
		s.notifyHistory(note, "")
	}
}

// pack compresses data, as gzip or zlib.
func pack[W io.WriteCloser](newWriter func(io.Writer, int) (W, error), data []byte) []byte {
	var packed bytes.Buffer
	z := must(newWriter(&packed, zlib.BestSpeed))
	must(z.Write(data))
	check(z.Close())
	return packed.Bytes()
}
