package inbound

import (
	"cmp"
	"slices"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain"
)

func (b *builder) liveMessage(e *events.Message) {
	if web := e.SourceWebMsg; web != nil {
		b.sentAgain(b.storedMessage(e.Info.Chat, web, orNow(e.Info.Timestamp)), web.Message)
		return
	}
	from, raw := b.liveOrigin(&e.Info), cmp.Or(e.RawMessage, e.Message)
	b.guarded(from, raw, func() { b.liveContent(from, e, unwrap(raw)) })
	if e.RetryCount > 0 {
		b.sentAgain(from, raw)
	}
}

// sentAgain clears the placeholder of a message that came again and proved to need no row, such as a vote.
func (b *builder) sentAgain(from origin, m *waE2E.Message) {
	hasRow := slices.ContainsFunc(b.Messages, func(row domain.Incoming) bool { return row.ID == from.ID })
	if !hasRow && m != nil && fieldName(m) != "" && from.Sender != "" {
		b.Changes = append(b.Changes, domain.Change{Target: from.Key, Kind: domain.ChangeNoRow, Actor: from.Sender, At: from.Time})
	}
}

func (b *builder) liveContent(from origin, e *events.Message, m unwrapped) {
	if e.RawMessage == nil {
		m.viewOnce, m.ephemeral = m.viewOnce || e.IsViewOnce, m.ephemeral || e.IsEphemeral
	}
	switch {
	case from.Chat.Kind() == domain.ChannelChat && b.channelChange(from, e, m):
	case isLaterChunk(&e.Info):
		b.laterChunk(from, e.Info.MsgBotInfo, m)
	default:
		b.message(from, m)
	}
}

// liveOrigin also records what a stanza says of the people in it.
func (b *builder) liveOrigin(info *types.MessageInfo) origin {
	b.sourceAliases(&info.MessageSource)
	from := b.origin(info.Chat, info.Sender, info.IsFromMe, info.ID, orNow(info.Timestamp))
	b.name(from.Sender, domain.ChosenName, info.PushName, from.Time)
	if info.VerifiedName != nil {
		b.name(from.Sender, domain.BusinessName, info.VerifiedName.Details.GetVerifiedName(), from.Time)
	}
	return from
}

func (b *builder) sourceAliases(source *types.MessageSource) {
	b.alias(source.Sender, source.SenderAlt)
	b.alias(source.Chat, source.RecipientAlt)
	for _, recipient := range source.BroadcastRecipients {
		b.alias(recipient.PN, recipient.LID)
	}
}

func (b *builder) undecryptable(e *events.UndecryptableMessage) {
	from := b.liveOrigin(&e.Info)
	switch {
	case e.UnavailableType == events.UnavailableTypeViewOnce:
		b.add(from, viewOnce(cmp.Or(stanzaTypes[e.Info.MediaType], domain.UnsupportedMessage)))
	case e.DecryptFailMode == events.DecryptFailHide, e.Info.Type == "reaction",
		e.Info.Edit != types.EditAttributeEmpty, e.Info.Category == "peer", isLaterChunk(&e.Info):
		// No row would ever take the place of these.
	default:
		b.add(from, placeholder())
	}
}

// stanzaTypes reads the media type that a stanza may state beside its ciphertext.
var stanzaTypes = map[string]domain.MessageType{
	"image": domain.ImageMessage,
	"video": domain.VideoMessage, "gif": domain.VideoMessage, "ptv": domain.VideoMessage,
	"audio": domain.AudioMessage, "ptt": domain.AudioMessage,
}

func (b *builder) timelock(e *events.NotifyAccountReachoutTimelock) {
	b.Timelock = &domain.Timelock{Active: e.IsActive, At: orNow(e.Mex.Timestamp)}
	// JSON cannot hold a later year, so such an end would fail the batch.
	if end := e.TimeEnforcementEnds.Time; end.Unix() > 0 && end.Year() < 9999 {
		b.Timelock.Until = end
	}
}
