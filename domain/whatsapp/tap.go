package whatsapp

import (
	wabin "go.mau.fi/whatsmeow/binary"
	"go.mau.fi/whatsmeow/types"
	waLog "go.mau.fi/whatsmeow/util/log"
)

// tap shows see each stanza that a client receives, in order, before whatsmeow decides what to do with it.
// see may rewrite the stanza and must not block. whatsmeow has no hook for this, but it hands the stanza
// itself to its "Recv" logger; the tests of coverage fail if a later version stops doing so.
type tap struct {
	waLog.Logger
	see func(*wabin.Node)
}

func (t tap) Sub(module string) waLog.Logger {
	if module == "Recv" {
		return receiveLog(t)
	}
	return t.Logger.Sub(module)
}

type receiveLog tap

func (l receiveLog) Debugf(_ string, args ...any) {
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
