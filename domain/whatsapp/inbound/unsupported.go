package inbound

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/types"
	"google.golang.org/protobuf/encoding/protowire"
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

// guarded runs convert, which reads the one message m. If that panics, m is stored as unsupported
// in place of what was made of it: refusing it would only have WhatsApp send it again, ahead of all later ones.
func (b *builder) guarded(from origin, m *waE2E.Message, convert func()) {
	messages, changes, sealed := len(b.Messages), len(b.Changes), len(b.Sealed)
	defer func() {
		if recover() != nil {
			b.client.Log.Errorf("Converting a message panicked")
			b.Messages, b.Changes, b.Sealed = b.Messages[:messages], b.Changes[:changes], b.Sealed[:sealed]
			b.add(from, malformed(unwrap(m)))
		}
	}()
	convert()
}

// recoverEvent must be deferred. After a panic, it makes the batch one unsupported row in WhatsApp's own chat.
func (r *Reader) recoverEvent(ctx context.Context, event any, batch *domain.Batch) {
	if recover() == nil {
		return
	}
	r.client.Log.Errorf("Converting an event panicked")
	name, at := strings.TrimPrefix(fmt.Sprintf("%T", event), "*events."), now()
	b := r.begin(ctx)
	b.add(origin{Key: domain.Key{Chat: whatsAppChat, ID: syntheticID(name, at.String())}, Time: at}, unsupported(name))
	*batch = b.Batch
}

// Unreadable gives the unsupported row for a message that whatsmeow acknowledges and does not report.
func (r *Reader) Unreadable(ctx context.Context, info *types.MessageInfo, name string) (domain.Batch, error) {
	b := r.begin(ctx)
	from := b.liveOrigin(info)
	from.ID = cmp.Or(from.ID, syntheticID(name, from.Time.String()))
	b.add(from, unsupported(shortName(name)))
	return b.finish()
}
