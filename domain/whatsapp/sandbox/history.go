package sandbox

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"errors"
	"maps"
	"slices"
	"time"

	"go.mau.fi/whatsmeow/proto/waE2E"
	hist "go.mau.fi/whatsmeow/proto/waHistorySync"
	"go.mau.fi/whatsmeow/proto/waWeb"
)

// oldestFirst sorts a chat in place; equal times keep their order of arrival.
func oldestFirst(list []*record) []*record {
	slices.SortStableFunc(list, func(a, b *record) int { return cmp.Compare(a.time.Unix(), b.time.Unix()) })
	return list
}

// firstSync sends what a phone sends after linking: each chat's last message, then
// 90 days, then (if the client required a full sync) a year or the days it asked for.
// Ages count back from the newest message, so fixtures do not go stale.
func (s *Server) firstSync() {
	var newest time.Time
	for _, r := range s.records {
		if r.time.After(newest) {
			newest = r.time
		}
	}
	props := &s.link.props
	recentFrom := newest.AddDate(0, 0, -90)
	fullFrom := newest.AddDate(0, 0, -int(cmp.Or(props.GetHistorySyncConfig().GetFullSyncDaysLimit(), 365)))
	capFrom := newest.AddDate(0, 0, -s.opts.HistoryDays)
	var last, recent, full []*record
	for _, key := range slices.Sorted(maps.Keys(s.chats)) {
		for i, r := range oldestFirst(s.chats[key]) {
			switch {
			case i == len(s.chats[key])-1:
				last = append(last, r)
			case s.opts.HistoryDays > 0 && r.time.Before(capFrom):
			case !r.time.Before(recentFrom):
				recent = append(recent, r)
			case s.opts.AllHistory || props.GetRequireFullSync() && !r.time.Before(fullFrom):
				full = append(full, r)
			}
		}
	}
	bootstrap := s.historyBlob(hist.HistorySync_INITIAL_BOOTSTRAP, last)
	bootstrap.NctSalt = digest([]byte("salt"))
	s.announce(bootstrap, "")

	names := &hist.HistorySync{SyncType: hist.HistorySync_PUSH_NAME.Enum()}
	for _, c := range s.people {
		if c.PushName != "" {
			names.Pushnames = append(names.Pushnames, &hist.Pushname{ID: new(c.publicName()), Pushname: new(c.PushName)})
		}
	}
	s.announce(names, "")
	s.sendChunks(hist.HistorySync_RECENT, recent)
	s.sendChunks(hist.HistorySync_FULL, full)
}

// publicName is the number of c unless that is hidden.
func (c *Contact) publicName() string {
	if c.hidden() {
		return c.lid().String()
	}
	return c.pn().String()
}

// PushHistory sends everything on the phone again, as FULL chunks.
func (s *Server) PushHistory() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.link == nil {
		return errors.New("no device is linked")
	}
	var all []*record
	for _, key := range slices.Sorted(maps.Keys(s.chats)) {
		all = append(all, s.chats[key]...)
	}
	s.sendChunks(hist.HistorySync_FULL, all)
	return nil
}

func (s *Server) sendChunks(kind hist.HistorySync_HistorySyncType, list []*record) {
	slices.Reverse(oldestFirst(list))
	order, done := 0, 0
	for chunk := range slices.Chunk(list, s.opts.ChunkSize) {
		order, done = order+1, done+len(chunk)
		slices.Reverse(chunk)
		blob := s.historyBlob(kind, chunk)
		blob.ChunkOrder, blob.Progress = new(uint32(order)), new(uint32(100*done/len(list)))
		s.announce(blob, "")
	}
}

// historyBlob takes records oldest first and lists each conversation newest first.
func (s *Server) historyBlob(kind hist.HistorySync_HistorySyncType, list []*record) *hist.HistorySync {
	blob := &hist.HistorySync{SyncType: &kind}
	conversations, mapped := map[string]*hist.Conversation{}, map[*Contact]bool{}
	for _, r := range slices.Backward(list) {
		conv := conversations[r.chat]
		if conv == nil {
			conv = s.conversation(r.chat)
			conv.ConversationTimestamp = new(uint64(r.time.Unix()))
			conversations[r.chat] = conv
			blob.Conversations = append(blob.Conversations, conv)
		}
		conv.Messages = append(conv.Messages, &hist.HistorySyncMsg{Message: s.webMessage(r)})
		for _, c := range []*Contact{r.sender, s.byUser[r.chat]} {
			if c != nil && !c.hidden() && !mapped[c] {
				mapped[c] = true
				blob.PhoneNumberToLidMappings = append(blob.PhoneNumberToLidMappings,
					&hist.PhoneNumberToLIDMapping{PnJID: new(c.pn().String()), LidJID: new(c.lid().String())})
			}
		}
	}
	return blob
}

func (s *Server) conversation(key string) *hist.Conversation {
	conv := &hist.Conversation{ID: new(s.chatJID(key, "").String())}
	if g := s.group(key); g != nil {
		conv.Name = new(g.Name)
		for _, phone := range g.Members {
			conv.Participant = append(conv.Participant, &hist.GroupParticipant{UserJID: new(s.byUser[phone].lid().String())})
		}
		return conv
	}
	c := s.byUser[key]
	conv.TcToken, conv.TcTokenTimestamp = digest([]byte(key))[:11], new(uint64(time.Now().Unix()))
	if c.Addressing == ByNumber {
		conv.LidJID = new(c.lid().String())
	} else if !c.hidden() {
		conv.PnJID = new(c.pn().String())
	}
	return conv
}

func (s *Server) webMessage(r *record) *waWeb.WebMessageInfo {
	key := s.keyFor(r, s.self)
	m := &waWeb.WebMessageInfo{Key: key, Participant: key.Participant, Message: r.body,
		MessageTimestamp: new(uint64(r.time.Unix())), MessageSecret: r.secret, Reactions: r.reactions}
	if r.sender == s.self {
		m.Status = waWeb.WebMessageInfo_SERVER_ACK.Enum()
	}
	if r.body == nil {
		m.MessageStubType = waWeb.WebMessageInfo_REVOKE.Enum()
	}
	return m
}

// announce uploads blob and has the phone tell the client where it is.
func (s *Server) announce(blob *hist.HistorySync, requestID string) {
	var packed bytes.Buffer
	z := zlib.NewWriter(&packed)
	must(z.Write(encode(blob)))
	check(z.Close())
	note := &waE2E.HistorySyncNotification{SyncType: waE2E.HistorySyncType(blob.GetSyncType()).Enum(), ChunkOrder: blob.ChunkOrder, Progress: blob.Progress}
	if requestID != "" {
		note.PeerDataRequestSessionID = &requestID
	}
	if s.opts.InlineBootstrap && blob.GetSyncType() == hist.HistorySync_INITIAL_BOOTSTRAP {
		note.InitialHistBootstrapInlinePayload = packed.Bytes()
	} else {
		u := s.encryptMedia("history", packed.Bytes(), false)
		note.DirectPath, note.MediaKey, note.FileSHA256, note.FileEncSHA256 = &u.path, u.key, u.hash, u.sealed
		note.FileLength = new(uint64(packed.Len()))
	}
	s.counters["history blobs"]++
	for _, conv := range blob.Conversations {
		s.counters["history messages"] += len(conv.Messages)
	}
	s.fromPhone(&waE2E.ProtocolMessage{Type: waE2E.ProtocolMessage_HISTORY_SYNC_NOTIFICATION.Enum(), HistorySyncNotification: note})
}
