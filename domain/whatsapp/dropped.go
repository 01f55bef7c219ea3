package whatsapp

import (
	"cmp"
	"strings"
	"sync"

	"go.mau.fi/whatsmeow"
	wabin "go.mau.fi/whatsmeow/binary"
	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/types"
	waLog "go.mau.fi/whatsmeow/util/log"
	"google.golang.org/protobuf/proto"
)

// dropWatch stores, as unsupported, the messages that whatsmeow acknowledges without raising an event: those that
// it cannot parse, whose encryption it does not know, or on which it panics. whatsmeow has no hook for them,
// but it hands its loggers each stanza that it receives, and each that it sends just before sending it.
type dropWatch struct {
	waLog.Logger
	session *Session

	mu sync.Mutex
	// waiting holds the messages that have not been acknowledged, by ID and in order of arrival.
	waiting map[string][]*wabin.Node
	// panicked is the ID of the message on which whatsmeow has just panicked.
	panicked string
}

func (s *Session) watchDrops(log waLog.Logger) waLog.Logger {
	return &dropWatch{Logger: log, session: s, waiting: map[string][]*wabin.Node{}}
}

func (d *dropWatch) Sub(module string) waLog.Logger {
	switch module {
	case "Recv":
		return stanzaLog{d.Logger.Sub(module), d.received}
	case "Send":
		return stanzaLog{d.Logger.Sub(module), d.sending}
	}
	return d.Logger.Sub(module)
}

func (d *dropWatch) Errorf(format string, args ...any) {
	d.Logger.Errorf(format, args...)
	if strings.HasPrefix(format, "Message decryption for %s panicked") {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.panicked, _ = args[0].(string)
	}
}

// stanzaLog shows see each stanza after the logger that it wraps, which may rewrite it.
type stanzaLog struct {
	waLog.Logger
	see func(*wabin.Node)
}

func (l stanzaLog) Debugf(format string, args ...any) {
	l.Logger.Debugf(format, args...)
	for _, arg := range args {
		if stanza, ok := arg.(*wabin.Node); ok {
			l.see(stanza)
		}
	}
}

func (d *dropWatch) received(stanza *wabin.Node) {
	if id, _ := stanza.Attrs["id"].(string); stanza.Tag == "message" {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.waiting[id] = append(d.waiting[id], stanza)
	}
}

// sending stores a dropped message before its acknowledgement leaves. If that fails the session ends, and it does not leave.
func (d *dropWatch) sending(reply *wabin.Node) {
	if !acknowledgesMessage(reply) {
		return
	}
	stanza, panicked := d.take(reply)
	if stanza == nil {
		return
	}
	// A bot's answer that lacks its secret is refused too, but with an event.
	code, refused := reply.Attrs["error"]
	if panicked || refused && code != whatsmeow.NackMissingMessageSecret || hasUnreadablePart(stanza) {
		d.session.storeDropped(stanza)
	}
}

func acknowledgesMessage(reply *wabin.Node) bool {
	switch kind, _ := reply.Attrs["type"].(string); types.ReceiptType(kind) {
	case types.ReceiptTypeDelivered, types.ReceiptTypeInactive, types.ReceiptTypeSender, types.ReceiptTypePeerMsg:
		return reply.Tag == "receipt" || reply.Tag == "ack" && reply.Attrs["class"] == "message"
	default:
		return false
	}
}

// take forgets and returns the message that a reply is about, if that is waiting.
func (d *dropWatch) take(reply *wabin.Node) (stanza *wabin.Node, panicked bool) {
	id, _ := reply.Attrs["id"].(string)
	d.mu.Lock()
	defer d.mu.Unlock()
	list := d.waiting[id]
	if len(list) == 0 {
		return nil, false
	}
	if d.waiting[id] = list[1:]; len(list) == 1 {
		delete(d.waiting, id)
	}
	if panicked = d.panicked == id; panicked {
		d.panicked = ""
	}
	return list[0], panicked
}

// hasUnreadablePart reports whether whatsmeow passes over a part of a message as if all were well.
func hasUnreadablePart(stanza *wabin.Node) bool {
	for _, part := range stanza.GetChildren() {
		switch data, _ := part.Content.([]byte); part.Tag {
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

// storeDropped names a message by the kind that its stanza states, since its content cannot be had.
func (s *Session) storeDropped(stanza *wabin.Node) {
	info, err := s.client.DangerousInternals().ParseMessageInfo(stanza) //nolint:staticcheck // there is no public call
	if err != nil {
		attrs := stanza.AttrGetter()
		info = &types.MessageInfo{ID: attrs.OptionalString("id"), Type: attrs.OptionalString("type")}
		info.Chat = attrs.OptionalJIDOrEmpty("from")
		info.Sender = cmp.Or(attrs.OptionalJIDOrEmpty("participant"), info.Chat)
	}
	s.during(func() {
		s.store(s.reader.Unreadable(s.ctx, info, "unreadable_"+cmp.Or(info.MediaType, info.Type, stanza.Tag)))
	})
}
