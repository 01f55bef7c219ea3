package whatsapp

import (
	"strings"

	wabin "go.mau.fi/whatsmeow/binary"
	"go.mau.fi/whatsmeow/types"
	waLog "go.mau.fi/whatsmeow/util/log"
)

// tap shows a session each stanza that its client receives, in order and before whatsmeow decides what to do with it,
// and each that it is about to send. whatsmeow has no hook for this, but it hands the stanzas themselves to its
// "Recv" and "Send" loggers; the tests of coverage fail if a later version stops doing so.
type tap struct {
	waLog.Logger
	session *Session
}

func (t tap) Sub(module string) waLog.Logger {
	switch module {
	case "Recv":
		return stanzaLog{t.Logger, t.received}
	case "Send":
		return stanzaLog{t.Logger, t.sending}
	}
	return t.Logger.Sub(module)
}

// received may rewrite the stanza, and must not block.
func (t tap) received(stanza *wabin.Node) {
	t.session.clock.set(stanza)
	t.session.checkpoints.see(stanza)
	t.session.unacked.add(stanza)
}

// sending holds the stanza back until it returns.
func (t tap) sending(stanza *wabin.Node) {
	t.session.storeBeforeAck(stanza)
	t.session.gates.pass(stanza)
}

func (t tap) Errorf(format string, args ...any) {
	t.Logger.Errorf(format, args...)
	if strings.HasPrefix(format, "Message decryption for %s panicked") {
		id, _ := args[0].(string)
		t.session.unacked.notePanic(id)
	}
}

type stanzaLog struct {
	waLog.Logger
	see func(*wabin.Node)
}

func (l stanzaLog) Debugf(_ string, args ...any) {
	for _, arg := range args {
		if stanza, ok := arg.(*wabin.Node); ok {
			l.see(stanza)
		}
	}
}

// retagStatus turns a person's <status>, which whatsmeow would acknowledge and drop, into the <message> that it is
// in all but its tag. WhatsApp still wants an ack of the class that it sent, which retagStatus returns.
func retagStatus(stanza *wabin.Node) (ack wabin.Node, retagged bool) {
	from, _ := stanza.Attrs["from"].(types.JID)
	if stanza.Tag != "status" || from.Server == types.NewsletterServer {
		return ack, false
	}
	ack = wabin.Node{Tag: "ack", Attrs: wabin.Attrs{"class": stanza.Tag, "to": from}}
	for _, name := range []string{"id", "participant", "recipient", "type"} {
		if value, ok := stanza.Attrs[name]; ok {
			ack.Attrs[name] = value
		}
	}
	stanza.Tag = "message"
	return ack, true
}
