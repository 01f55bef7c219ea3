package sandbox

import (
	"bytes"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/proto/waGroupHistory"
	"go.mau.fi/whatsmeow/proto/waWeb"
	"go.mau.fi/whatsmeow/util/cbcutil"
)

// bundle uploads the messages of m.Share as r's sender would, with keys written from that side.
func (s *Server) bundle(m Message, r *record) (*waE2E.Message, error) {
	var history waGroupHistory.GroupHistory
	for _, shared := range m.Share {
		author, err := s.author(shared, r.chat)
		if err != nil {
			return nil, err
		}
		entry := s.newRecord(shared.ID, r.chat, author, shared.Time, r.mode)
		if entry.body, err = s.compose(shared, entry); err != nil {
			return nil, err
		}
		history.Messages = append(history.Messages, &waWeb.WebMessageInfo{
			Key: s.keyFor(entry, r.sender, r.mode), Message: entry.body, MessageTimestamp: new(uint64(entry.time.Unix())), PushName: &shared.PushName,
		})
	}
	plain := deflate(encode(&history))
	if m.Media != nil && m.Media.Data != nil {
		plain = m.Media.Data
	}

	key := random(32)
	keys, hash := derive(key, nil, "Group History", 80), digest(plain) // its label is not of the usual form
	data := must(cbcutil.Encrypt(keys[16:48], keys[:16], bytes.Clone(plain)))
	data = append(data, mac(keys[48:], keys[:16], data)[:10]...)
	return &waE2E.Message{MessageHistoryBundle: &waE2E.MessageHistoryBundle{
		DirectPath: new(s.host(&blob{data: data, expired: m.Media != nil && m.Media.Expired})), MediaKey: key, FileSHA256: hash, FileEncSHA256: digest(data),
		MessageHistoryMetadata: &waE2E.MessageHistoryMetadata{HistoryReceivers: []string{s.self.lid().String()}, MessageCount: new(int64(len(m.Share)))},
	}}, nil
}
