package inbound

import (
	"time"

	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain"
)

var receiptKinds = map[types.ReceiptType]domain.ChangeKind{
	types.ReceiptTypeSender:    domain.ChangeAccepted,
	types.ReceiptTypeDelivered: domain.ChangeDelivered, types.ReceiptTypeInactive: domain.ChangeDelivered,
	types.ReceiptTypeRead: domain.ChangeRead, types.ReceiptTypeReadSelf: domain.ChangeRead, types.ReceiptTypePlayed: domain.ChangeRead,
}

func (b *builder) receipt(e *events.Receipt) {
	kind, known := receiptKinds[e.Type]
	if !known {
		return
	}
	b.sourceAliases(&e.MessageSource)
	chat := b.chat(e.Chat)
	actor := b.person(e.Sender)
	at := orNow(e.Timestamp)
	if e.IsFromMe {
		actor = b.owner
	}
	switch {
	case chat == "" || actor == "":
		return
	case actor != b.owner:
		if e.Type == types.ReceiptTypeReadSelf || kind == domain.ChangeAccepted {
			return // only the owner's devices can say these
		}
	case kind == domain.ChangeRead:
		b.readElsewhere(e, chat, at)
		return
	case chat == b.owner:
		kind = domain.ChangeAccepted
	case kind != domain.ChangeAccepted:
		return // another of the owner's devices has received somebody else's message
	}
	for _, id := range e.MessageIDs {
		b.Changes = append(b.Changes, domain.Change{Target: domain.Key{Chat: chat, Sender: b.owner, ID: id}, Kind: kind, Actor: actor, At: at})
	}
}

// readElsewhere handles the owner's reading on another device. Playing one voice note
// or seeing one status says nothing of the rest.
func (b *builder) readElsewhere(e *events.Receipt, chat domain.Address, at time.Time) {
	if e.Chat.IsBroadcastList() {
		chat = b.person(e.BroadcastListOwner)
	}
	if e.Type != types.ReceiptTypePlayed && chat != domain.StatusAddress {
		b.setUnread(chat, 0, at)
	}
}

func (b *builder) setUnread(chat domain.Address, count int, at time.Time) {
	if chat != "" {
		b.Chats = append(b.Chats, domain.ChatUpdate{Chat: chat, At: at, Unread: &domain.Unread{Count: count, At: at}})
	}
}
