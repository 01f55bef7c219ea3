package inbound

import (
	"context"

	"go.mau.fi/whatsmeow/proto/waCommon"
	"go.mau.fi/whatsmeow/proto/waE2E"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	"wamcp/domain"
)

// decode reports false if data is not a message.
func decode(data []byte) (*waE2E.Message, bool) {
	var m waE2E.Message
	return &m, lenient.Unmarshal(data, &m) == nil
}

// eachPart calls visit for m and for every protobuf inside it, outermost first.
func eachPart(m proto.Message, visit func(part proto.Message)) {
	_ = protorange.Range(m.ProtoReflect(), func(path protopath.Values) error { // fails only if the function does
		if part, ok := path.Index(-1).Value.Interface().(protoreflect.Message); ok {
			visit(part.Interface())
		}
		return nil
	})
}

// WithoutViewOnce returns an encoded message that converts to the same rows, but has nothing of what any
// view-once message in it says or shows. Other bytes come back as they are.
func WithoutViewOnce(data []byte) []byte {
	m, ok := decode(data)
	if !ok {
		return data
	}
	found := false
	eachPart(m, func(part proto.Message) {
		if holdsViewOnce(part) {
			found = true
			blank(part.ProtoReflect())
		}
	})
	if !found {
		return data
	}
	return encode(m)
}

// blank empties a part, and keeps its shape: which fields are set, and what ties it to other messages and people.
func blank(part protoreflect.Message) {
	switch known := part.Interface().(type) {
	case *waCommon.MessageKey:
		return
	case *waE2E.ContextInfo:
		known.ExternalAdReply = nil
		return
	}
	if unknown := part.GetUnknown(); len(unknown) > 0 {
		// Content that is newer than our definitions still has to give a row.
		number, _, _ := protowire.ConsumeTag(unknown)
		part.SetUnknown(protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), nil))
	}
	for field, value := range part.Range {
		switch kind := field.Kind(); {
		case protocolFields[field.Name()]:
		case field.IsList(), field.IsMap(), kind == protoreflect.BytesKind, kind == protoreflect.DoubleKind, kind == protoreflect.FloatKind:
			part.Clear(field)
		case kind == protoreflect.MessageKind:
			blank(value.Message())
		case kind == protoreflect.StringKind && value.String() != "":
			part.Set(field, protoreflect.ValueOfString("-"))
		}
	}
}

// CleanRawForm takes out of a stored raw form what earlier releases left in: the message that it quotes.
func CleanRawForm(raw []byte) []byte {
	if m, ok := decode(raw); ok {
		return rawForm(m)
	}
	return raw
}

// Sent is an encoded message that this device sent, kept so that it can be encrypted again.
type Sent struct {
	message *waE2E.Message
	// Edits and Quotes are the IDs of the messages whose words it holds besides its own, or "".
	Edits, Quotes string
}

// ReadSent reads an encoded message. Edits and Quotes are empty if data is not one.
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

// Edition is raised whenever a kind of message stops being unsupported, so that stored ones are read again.
const Edition = 1

// Reread converts the raw form of a stored message. It is not understood if it says no more than before.
func (r *Reader) Reread(ctx context.Context, stored domain.RawMessage) (batch domain.Batch, understood bool, err error) {
	m, ok := decode(stored.Raw)
	if !ok {
		return domain.Batch{}, false, nil
	}
	b := r.begin(ctx)
	from := b.origin(parseJID(stored.Chat), parseJID(stored.Sender), false, stored.ID, stored.Time)
	b.guarded(from, m, func() { b.message(from, unwrap(m)) })
	batch, err = b.finish()
	if err != nil || len(batch.Messages) > 0 && batch.Messages[0].Type == domain.UnsupportedMessage {
		return domain.Batch{}, false, err
	}
	return domain.Batch{Messages: batch.Messages, Changes: batch.Changes, Sealed: batch.Sealed, Bundles: batch.Bundles}, true, nil
}

// rawForm encodes m without sender keys, without any view-once message that it carries,
// and without the message that it quotes, which would outlive its own deletion there.
func rawForm(m *waE2E.Message) []byte {
	m = proto.CloneOf(m)
	m.SenderKeyDistributionMessage, m.FastRatchetKeySenderKeyDistributionMessage = nil, nil
	eachPart(m, func(part proto.Message) {
		if context, ok := part.(*waE2E.ContextInfo); ok {
			context.QuotedMessage = nil
		} else if holdsViewOnce(part) {
			proto.Reset(part)
		}
	})
	return encode(m)
}

func holdsViewOnce(part proto.Message) bool {
	switch part := part.(type) {
	case *waE2E.Message:
		return isViewOnce(part)
	case interface{ GetViewOnce() bool }:
		return part.GetViewOnce()
	}
	return false
}

// encode cannot fail: WhatsApp's protobufs are proto2, whose strings hold any bytes, and missing fields are allowed.
func encode(m proto.Message) []byte {
	data, _ := proto.MarshalOptions{AllowPartial: true, Deterministic: true}.Marshal(m)
	return data
}
