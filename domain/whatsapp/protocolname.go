package whatsapp

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/proto/waWeb"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// unnamedKind is what is stored for a kind that has no name in our definitions.
var unnamedKind = regexp.MustCompile(`^(empty|(field_)?\d{1,4})$`)

// statedKinds are what a stanza says of its content, in the words that WhatsApp's clients use. A sender can write any other.
var statedKinds = []string{
	"message", "status", "text", "media", "reaction", "poll", "event", "pay",
	"url", "image", "sticker", "sticker_pack", "document", "ptt", "audio", "gif", "video", "ptv", "vcard", "contact_array",
	"location", "livelocation", "list", "list_response", "buttons_response", "order", "product", "native_flow_response",
}

// IsProtocolName reports whether the kind of an unsupported message is one of the protocol's own
// words, and so holds nothing that a sender wrote.
func IsProtocolName(kind string) bool {
	if stated, ok := strings.CutPrefix(kind, "unreadable_"); ok {
		return slices.Contains(statedKinds, stated)
	}
	return protocolWords()[kind] || unnamedKind.MatchString(kind)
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
