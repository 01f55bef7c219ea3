package whatsapp

import (
	"regexp"
	"sync"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/proto/waWeb"
	"google.golang.org/protobuf/reflect/protoreflect"
)

var (
	// kindJoint stands between the parts of a kind's name.
	kindJoint = regexp.MustCompile(`[./: ]`)
	// unnamedKind is what is stored for a kind that has no name in our definitions.
	unnamedKind = regexp.MustCompile(`^(empty|(field_)?\d{1,4})$`)
)

// IsProtocolName reports whether the kind of an unsupported message is made of the protocol's own
// words, and so holds nothing that a sender wrote.
func IsProtocolName(kind string) bool {
	for _, word := range kindJoint.Split(kind, -1) {
		if !protocolWords()[word] && !unnamedKind.MatchString(word) {
			return false
		}
	}
	return true
}

var protocolWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	addWords(words, new(waE2E.Message).ProtoReflect().Descriptor().ParentFile())
	addWords(words, new(waWeb.WebMessageInfo).ProtoReflect().Descriptor().ParentFile())
	return words
})

// definitions is a file or a message of protobuf.
type definitions interface {
	Enums() protoreflect.EnumDescriptors
	Messages() protoreflect.MessageDescriptors
}

func addWords(words map[string]bool, from definitions) {
	for i := range from.Enums().Len() {
		values := from.Enums().Get(i).Values()
		for j := range values.Len() {
			words[string(values.Get(j).Name())] = true
		}
	}
	for i := range from.Messages().Len() {
		message := from.Messages().Get(i)
		for j := range message.Fields().Len() {
			words[string(message.Fields().Get(j).Name())] = true
		}
		addWords(words, message)
	}
}
