package inbound

import (
	"go.mau.fi/whatsmeow/proto/waE2E"
	"google.golang.org/protobuf/proto"
)

// Sent is an encoded message that this device sent, kept so that it can be encrypted again.
type Sent struct {
	message *waE2E.Message
	// Edits and Quotes are the IDs of the messages whose words it holds besides its own, or "".
	Edits, Quotes string
}

// ReadSent finds nothing in bytes that are no message.
func ReadSent(data []byte) Sent {
	m, _ := decode(data)
	sent := Sent{message: m}
	eachPart(m, func(part proto.Message) {
		switch part := part.(type) {
		case *waE2E.ProtocolMessage:
			if part.EditedMessage != nil {
				sent.Edits = part.GetKey().GetID()
			}
		case *waE2E.ContextInfo:
			if part.QuotedMessage.GetConversation() != "" {
				sent.Quotes = part.GetStanzaID()
			}
		}
	})
	return sent
}

// WithoutQuote encodes the message as a reply that names what it answers and has no excerpt of it.
func (s Sent) WithoutQuote() []byte {
	eachPart(s.message, func(part proto.Message) {
		if context, ok := part.(*waE2E.ContextInfo); ok && context.QuotedMessage != nil {
			context.QuotedMessage = &waE2E.Message{Conversation: new("")}
		}
	})
	return encode(s.message)
}
