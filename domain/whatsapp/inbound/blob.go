package inbound

import (
	"errors"
	"iter"
	"time"

	"go.mau.fi/whatsmeow/proto/waHistorySync"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

// A part of a blob is full at either of these. The bytes are those of encoded messages, thumbnails included.
const (
	partMessages = 2_500
	partBytes    = 2 << 20
)

// ErrMalformed means that a blob is not valid protobuf.
var ErrMalformed = errors.New("the history cannot be decoded")

// lenient decodes a message that lacks required fields, as those in phones' history sometimes do.
var lenient = proto.UnmarshalOptions{AllowPartial: true}

// Blob is downloaded history. Decoded messages take ten times the memory, so they are decoded a part at a time.
type Blob struct {
	// Head is everything but the messages of the conversations.
	Head *waHistorySync.HistorySync
	// entries has the encoded messages of each of Head's conversations, newest first.
	entries [][][]byte
}

// ReadBlob decodes the head of an encoded HistorySync. The Blob refers to data.
func ReadBlob(data []byte) (*Blob, error) {
	const conversationsField, messagesField = 2, 2
	blob := &Blob{Head: &waHistorySync.HistorySync{}}
	conversations, err := decodeExcept(data, conversationsField, blob.Head)
	if err != nil {
		return nil, err
	}
	for _, encoded := range conversations {
		conversation := &waHistorySync.Conversation{}
		entries, err := decodeExcept(encoded, messagesField, conversation)
		if err != nil {
			return nil, err
		}
		blob.Head.Conversations = append(blob.Head.Conversations, conversation)
		blob.entries = append(blob.entries, entries)
	}
	return blob, nil
}

// decodeExcept decodes data into m, except for one repeated field, whose values it returns encoded.
func decodeExcept(data []byte, field protowire.Number, m proto.Message) (values [][]byte, err error) {
	var rest []byte
	for len(data) > 0 {
		number, kind, size := protowire.ConsumeField(data)
		if size < 0 {
			return nil, ErrMalformed
		}
		if number == field && kind == protowire.BytesType {
			_, _, tagSize := protowire.ConsumeTag(data)
			value, _ := protowire.ConsumeBytes(data[tagSize:])
			values = append(values, value)
		} else {
			rest = append(rest, data[:size]...)
		}
		data = data[size:]
	}
	if lenient.Unmarshal(rest, m) != nil {
		return nil, ErrMalformed
	}
	return values, nil
}

// part is some of a blob's conversations, each with some of its messages.
type part struct {
	conversations   []*waHistorySync.Conversation
	messages, bytes int
	// continues is set if the first conversation began in the previous part.
	continues bool
	isLast    bool
}

// parts decodes the messages in order, so a long conversation comes newest part first, as phones send it over several blobs.
// The messages of one second stay in one part, since only their order there says which came first.
// So do an entry whose time is absent or in the future, and the neighbours from which it takes one.
// An on-demand page is small and stays whole: the archive needs all its messages to tell which request it answers.
// A part is valid until the next: its conversations are those of Head, which then lose their messages.
func (b *Blob) parts(announced time.Time) iter.Seq2[part, error] {
	return func(yield func(part, error) bool) {
		var p part
		for i, conversation := range b.Head.Conversations {
			var previous uint64
			for n, encoded := range b.entries[i] {
				entry := &waHistorySync.HistorySyncMsg{}
				if lenient.Unmarshal(encoded, entry) != nil {
					yield(part{}, ErrMalformed)
					return
				}
				second := entry.GetMessage().GetMessageTimestamp()
				isFull := (p.messages >= partMessages || p.bytes >= partBytes) && b.Head.GetSyncType() != waHistorySync.HistorySync_ON_DEMAND
				if isFull && (n == 0 || 0 < second && second < previous && previous <= uint64(announced.Unix())) {
					if n > 0 {
						p.conversations = append(p.conversations, conversation)
					}
					if !yield(p, nil) {
						return
					}
					p.dropMessages()
					p = part{continues: n > 0}
				}
				conversation.Messages = append(conversation.Messages, entry)
				p.messages++
				p.bytes += len(encoded)
				previous = second
			}
			p.conversations = append(p.conversations, conversation)
		}
		p.isLast = true
		yield(p, nil)
	}
}

func (p *part) dropMessages() {
	for _, conversation := range p.conversations {
		conversation.Messages = nil
	}
}
