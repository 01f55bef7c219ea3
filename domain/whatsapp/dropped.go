package whatsapp

import (
	"cmp"
	"sync"

	"go.mau.fi/whatsmeow"
	wabin "go.mau.fi/whatsmeow/binary"
	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"
	"google.golang.org/protobuf/proto"
)

// unacked holds the messages that have come and have not been acknowledged.
type unacked struct {
	mu sync.Mutex
	// waiting is by ID, in order of arrival.
	waiting map[string][]*wabin.Node
	// panicked is the ID of the message on which whatsmeow has just panicked.
	panicked string
}

func (u *unacked) add(stanza *wabin.Node) {
	if stanza.Tag == "message" {
		id, _ := stanza.Attrs["id"].(string)
		u.mu.Lock()
		defer u.mu.Unlock()
		u.waiting[id] = append(u.waiting[id], stanza)
	}
}

func (u *unacked) notePanic(id string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.panicked = id
}

// storeBeforeAck stores the messages that whatsmeow acknowledges without having raised an event: those that it cannot
// parse, whose encryption it does not know or on which it panics, and those that it cannot decrypt, whose event comes
// after the ack. If that fails the session ends, and the reply does not leave.
func (s *Session) storeBeforeAck(reply *wabin.Node) {
	if !acknowledgesMessage(reply) {
		return
	}
	stanza, panicked := s.unacked.take(reply)
	if stanza == nil {
		return
	}
	// A bot's answer that lacks its secret is refused too, but counts as undecrypted and not as unreadable.
	code, refused := reply.Attrs["error"]
	switch {
	case panicked, refused && code != whatsmeow.NackMissingMessageSecret, hasUnreadablePart(stanza):
		s.storeDropped(stanza)
	case reply.Tag == "ack": // a message that was decrypted gets a receipt instead
		s.storeUndecrypted(stanza)
	}
}

func acknowledgesMessage(reply *wabin.Node) bool {
	kind, _ := reply.Attrs["type"].(string)
	switch types.ReceiptType(kind) {
	case types.ReceiptTypeDelivered, types.ReceiptTypeInactive, types.ReceiptTypeSender, types.ReceiptTypePeerMsg:
		return reply.Tag == "receipt" || reply.Tag == "ack" && reply.Attrs["class"] == "message"
	}
	return false
}

// take forgets and returns the message that a reply is about, if that is waiting.
func (u *unacked) take(reply *wabin.Node) (stanza *wabin.Node, panicked bool) {
	id, _ := reply.Attrs["id"].(string)
	u.mu.Lock()
	defer u.mu.Unlock()
	list := u.waiting[id]
	if len(list) == 0 {
		return nil, false
	}
	u.waiting[id] = list[1:]
	if len(list) == 1 {
		delete(u.waiting, id)
	}
	panicked = u.panicked == id
	if panicked {
		u.panicked = ""
	}
	return list[0], panicked
}

// hasUnreadablePart reports whether a message has a part that whatsmeow skips without an error.
func hasUnreadablePart(stanza *wabin.Node) bool {
	for _, part := range stanza.GetChildren() {
		data, _ := part.Content.([]byte)
		switch part.Tag {
		case "plaintext": // a channel's post
			if proto.Unmarshal(data, &waE2E.Message{}) != nil {
				return true
			}
		case "enc":
			kind := part.Attrs["type"]
			if part.Attrs["v"] != "2" || kind != "pkmsg" && kind != "msg" && kind != "skmsg" && kind != "msmsg" {
				return true
			}
		}
	}
	return false
}

// storeDropped stores an unreadable message as unsupported, under the kind that its stanza states.
func (s *Session) storeDropped(stanza *wabin.Node) {
	info, err := internalsOf(s.client).ParseMessageInfo(stanza)
	if err != nil {
		attrs := stanza.AttrGetter()
		info = &types.MessageInfo{ID: attrs.OptionalString("id"), Type: attrs.OptionalString("type")}
		info.Chat = attrs.OptionalJIDOrEmpty("from")
		info.Sender = cmp.Or(attrs.OptionalJIDOrEmpty("participant"), info.Chat)
	}
	s.whileOpen(func() {
		s.store(s.reader.Unreadable(s.ctx, info, "unreadable_"+cmp.Or(info.MediaType, info.Type, stanza.Tag)))
	})
}

// storeUndecrypted stores what whatsmeow's own event will say of a message. A channel's posts are not encrypted.
func (s *Session) storeUndecrypted(stanza *wabin.Node) {
	info, err := internalsOf(s.client).ParseMessageInfo(stanza)
	if err != nil || info.Sender.Server == types.NewsletterServer {
		return
	}
	event := &events.UndecryptableMessage{Info: *info}
	// Of several ciphertexts, the last is the content.
	for _, part := range stanza.GetChildren() {
		switch part.Tag {
		case "unavailable":
			event.UnavailableType = events.UnavailableType(part.AttrGetter().OptionalString("type"))
		case "enc":
			event.DecryptFailMode = events.DecryptFailMode(part.AttrGetter().OptionalString("decrypt-fail"))
		}
	}
	s.whileOpen(func() { s.store(s.reader.Event(s.ctx, event)) })
}
