package sandbox

import (
	"errors"

	"go.mau.fi/whatsmeow/proto/waE2E"
	hist "go.mau.fi/whatsmeow/proto/waHistorySync"
	"go.mau.fi/whatsmeow/proto/waWeb"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// extras is what a [Message] asks for besides its body.
type extras struct {
	stored       *waWeb.WebMessageInfo
	conversation *hist.Conversation
	bot          *BotChunk
	encType      string
}

func extrasOf(m Message) (e extras, err error) {
	e.bot, e.encType = m.Bot, m.EncType
	partial := protojson.UnmarshalOptions{AllowPartial: true}
	if m.Stored != nil {
		e.stored = &waWeb.WebMessageInfo{}
		err = partial.Unmarshal(m.Stored, e.stored)
	}
	if m.Conversation != nil {
		e.conversation = &hist.Conversation{}
		err = errors.Join(err, partial.Unmarshal(m.Conversation, e.conversation))
	}
	return e, err
}

// addTo completes a conversation and its last entry. A stub takes the place of the entry's body.
func (e extras) addTo(conv *hist.Conversation) {
	if e.conversation != nil {
		proto.Merge(conv, e.conversation)
	}
	if e.stored != nil {
		entry := conv.Messages[len(conv.Messages)-1].Message
		proto.Merge(entry, e.stored)
		if e.stored.MessageStubType != nil {
			entry.Message = nil
		}
	}
}

// markHDCopy wraps r's photo or video, or the one in its edit, as the HD copy of another message.
func (s *Server) markHDCopy(r *record, original string) {
	kind, file := waE2E.MessageAssociation_HD_IMAGE_DUAL_UPLOAD, r.body
	edit := unwrap(r.body).GetProtocolMessage()
	if edit != nil {
		file = edit.EditedMessage
	}
	if file.GetVideoMessage() != nil {
		kind = waE2E.MessageAssociation_HD_VIDEO_DUAL_UPLOAD
	}
	info := r.body.MessageContextInfo
	info.MessageAssociation = &waE2E.MessageAssociation{AssociationType: &kind, ParentMessageKey: s.keyFor(s.target(original, r), r.sender, r.mode)}
	r.body.MessageContextInfo = nil
	child := &waE2E.Message{AssociatedChildMessage: &waE2E.FutureProofMessage{Message: file}}
	r.body = child
	if edit != nil {
		edit.EditedMessage, r.body = child, &waE2E.Message{ProtocolMessage: edit}
	}
	r.body.MessageContextInfo = info
}
