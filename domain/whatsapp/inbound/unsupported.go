package inbound

import (
	"cmp"
	"strconv"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	"wamcp/domain"
)

// protocolFields lists the fields of a message that only devices read.
var protocolFields = map[protoreflect.Name]bool{
	"messageContextInfo":                         true,
	"senderKeyDistributionMessage":               true,
	"fastRatchetKeySenderKeyDistributionMessage": true,
	"groupRootKeyShare":                          true,
	"rootSecretDistributeMessage":                true,
	"stickerSyncRmrMessage":                      true,
}

func unknownContent(m *waE2E.Message) content {
	if fieldName(m) == "" {
		return content{}
	}
	c := newContent(domain.UnsupportedMessage, nil, "")
	switch field := contentField(m); {
	case field == nil:
		// A sender key comes ahead of its message under the same ID. A new field beside it must not shut that message out.
		c.Missing = m.SenderKeyDistributionMessage != nil
	case field.Message() != nil:
		if part, ok := m.ProtoReflect().Get(field).Message().Interface().(hasContext); ok {
			c.context = part.GetContextInfo()
		}
	}
	return c
}

type hasContext interface {
	GetContextInfo() *waE2E.ContextInfo
}

// malformed is the row of a message that should change another, but cannot be applied.
func malformed(m unwrapped) domain.Incoming {
	if m.viewOnce {
		return viewOnce(domain.UnsupportedMessage)
	}
	row := unsupported(cmp.Or(fieldName(m.Message), "empty"))
	if m.Message != nil {
		row.Raw = rawForm(m.Message)
	}
	return row
}

func unsupported(name string) domain.Incoming {
	return domain.Incoming{Type: domain.UnsupportedMessage, Details: domain.Details{Unsupported: name}}
}

// contentField is the last field of m that is set and is not one of protocolFields, or nil.
func contentField(m *waE2E.Message) (last protoreflect.FieldDescriptor) {
	for field := range m.ProtoReflect().Range {
		if !protocolFields[field.Name()] && (last == nil || field.Number() > last.Number()) {
			last = field
		}
	}
	return last
}

// fieldName names the content of m, by number if it is newer than our protobuf definitions. It is "" without content.
func fieldName(m *waE2E.Message) string {
	if field := contentField(m); field != nil {
		return string(field.Name())
	}
	if number, _, length := protowire.ConsumeTag(m.ProtoReflect().GetUnknown()); length > 0 {
		return "field_" + strconv.Itoa(int(number))
	}
	return ""
}

// rawForm encodes m without sender keys, without any view-once message that it carries,
// and without the message that it quotes, which would outlive its own deletion there.
func rawForm(m *waE2E.Message) []byte {
	m = proto.CloneOf(m)
	m.SenderKeyDistributionMessage, m.FastRatchetKeySenderKeyDistributionMessage = nil, nil
	_ = protorange.Range(m.ProtoReflect(), func(path protopath.Values) error { // fails only if the function does
		part, ok := path.Index(-1).Value.Interface().(protoreflect.Message)
		if !ok {
			return nil
		}
		if context, ok := part.Interface().(*waE2E.ContextInfo); ok {
			context.QuotedMessage = nil
		} else if holdsViewOnce(part.Interface()) {
			proto.Reset(part.Interface())
		}
		return nil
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
