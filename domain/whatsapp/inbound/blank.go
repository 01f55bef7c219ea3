package inbound

import (
	"go.mau.fi/whatsmeow/proto/waCommon"
	"go.mau.fi/whatsmeow/proto/waE2E"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// decode reports false for bytes that are no message.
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
		case plumbing[field.Name()]:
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
