package sandbox_test

import (
	"bytes"
	"errors"
	"fmt"
	"testing"
	"time"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain/whatsapp/sandbox"
)

func TestLiveAddressing(t *testing.T) {
	r := linked(t)
	for name, c := range map[string]struct {
		message
		chat, sender, alt types.JID
	}{
		"by LID":          {message{Chat: ana}, r.lid(ana), r.lid(ana), pn(ana)},
		"by number":       {message{Chat: bob}, pn(bob), pn(bob), r.lid(bob)},
		"overridden":      {message{Chat: ana, Addressing: sandbox.ByNumber}, pn(ana), pn(ana), r.lid(ana)},
		"from the phone":  {message{Chat: bob, FromMe: true}, pn(bob), pn(owner), r.lid(owner)},
		"group":           {message{Chat: team, Sender: bob}, jid(team), r.lid(bob), pn(bob)},
		"group by number": {message{Chat: team, Sender: ana, Addressing: sandbox.ByNumber}, jid(team), pn(ana), r.lid(ana)},
		"own in group":    {message{Chat: team, FromMe: true}, jid(team), r.lid(owner), pn(owner)},
	} {
		c.Text = name
		m := r.receive(c.message)
		r.equal(name, []any{m.Message.GetConversation(), m.Info.IsFromMe, m.Info.Chat, m.Info.Sender, m.Info.SenderAlt},
			[]any{name, c.FromMe, c.chat, c.sender, c.alt})
	}
}

func TestMessageContext(t *testing.T) {
	r := linked(t)
	id := r.deliver(message{Chat: team, Sender: bob, Text: "original"})
	m := r.receive(message{
		Chat: team, Sender: ana, Text: "@" + owner + ", veja @" + owner + "9", Mentions: []string{owner},
		ReplyTo: id, Forwarded: true, Expiration: 24 * time.Hour, Ephemeral: true,
	})
	info := m.Message.GetExtendedTextMessage().GetContextInfo()
	r.equal("text", m.Message.GetExtendedTextMessage().GetText(), "@"+r.lid(owner).User+", veja @"+owner+"9")
	r.equal("mentions", info.GetMentionedJID(), []string{r.lid(owner).String()})
	r.equal("quote", []string{info.GetStanzaID(), info.GetParticipant(), info.GetQuotedMessage().GetConversation()}, []string{id, r.lid(bob).String(), "original"})
	r.equal("flags", []any{info.GetIsForwarded(), info.GetExpiration(), m.IsEphemeral}, []any{true, uint32(86400), true})

	photo := r.receive(message{Chat: bob, Text: "@" + ana, Mentions: []string{ana}, Media: &sandbox.Media{Kind: sandbox.Image}}).Message.GetImageMessage()
	r.equal("by number", []string{photo.GetCaption(), photo.GetContextInfo().GetMentionedJID()[0]}, []string{"@" + ana, pn(ana).String()})
}

func TestChangesBeforeTheirTarget(t *testing.T) {
	r := linked(t)
	for _, chat := range []string{ana, bob, team} {
		from := func(m message) message { m.Chat, m.Sender = chat, bob; return m }
		note, survey := "NOTE"+chat[:13], "POLL"+chat[:13]
		r.seed(from(message{ID: note, Text: "primeira"}), message{ID: survey, Chat: chat, FromMe: true, Raw: []byte(poll)})

		edit := r.receive(from(message{Edit: note, Text: "segunda"}))
		r.equal("edit", []any{edit.IsEdit, edit.Message.GetProtocolMessage().GetKey().GetID()}, []any{true, note})
		secretEdit := r.receive(from(message{SecretEdit: note, Text: "terceira"}))
		vote := r.receive(from(message{Vote: survey, Text: "sim\nnão"}))
		r.equal("reaction", r.receive(from(message{React: note, Text: "👍"})).Message.GetReactionMessage().GetKey().GetID(), note)
		r.equal("revoke", r.receive(from(message{Revoke: note})).Info.Edit, types.EditAttributeSenderRevoke)
		_, err := r.cli.DecryptPollVote(t.Context(), vote)
		r.equal("vote without its poll", errors.Is(err, whatsmeow.ErrOriginalMessageSecretNotFound), true)

		r.ok(errors.Join(r.srv.Redeliver(note), r.srv.Redeliver(survey)))
		r.equal("as first written", next(r, withID(note)).Message.GetConversation(), "primeira")
		next(r, withID(survey))
		opened, err := r.cli.DecryptSecretEncryptedMessage(t.Context(), secretEdit)
		r.ok(err)
		r.equal("secret edit", opened.GetProtocolMessage().GetEditedMessage().GetConversation(), "terceira")
		choice, err := r.cli.DecryptPollVote(t.Context(), vote)
		r.ok(err)
		r.equal("vote", choice.SelectedOptions, whatsmeow.HashPollOptions([]string{"sim", "não"}))

		r.ok(r.srv.Redeliver(edit.Info.ID))
		r.equal("a change again", next(r, withID(edit.Info.ID)).IsEdit, true)
	}
}

func TestOfflineQueue(t *testing.T) {
	const n = 3000 // more than the client buffers
	r := linked(t)
	next[*events.OfflineSyncCompleted](r)
	r.leave()
	for i := range n {
		r.deliver(message{Chat: []string{ana, bob, team}[i%3], Sender: ana, Text: fmt.Sprint(i)})
	}
	r.start()
	r.settled()
	r.equal("announced", next[*events.OfflineSyncPreview](r).Messages, n)
	r.equal("completed", next[*events.OfflineSyncCompleted](r).Count, n)
	for i := range n {
		r.equal("order", next(r, func(m *events.Message) bool { return m.Message.Conversation != nil }).Message.GetConversation(), fmt.Sprint(i))
	}
}

func TestUnconfirmedMessagesStayQueued(t *testing.T) {
	r := linked(t)
	r.inject(sandbox.Fault{Kind: sandbox.LoseClientAck})
	r.deliver(message{Chat: ana, Text: "1"})
	r.receive(message{Chat: ana, Text: "2"})
	r.until("the second to be confirmed", func() bool { return r.srv.Status().Unacked == 1 })
	r.leave()
	r.start()
	r.settled()
	r.equal("offered again", next[*events.OfflineSyncPreview](r).Messages, 1)
}

func TestUndecryptable(t *testing.T) {
	r := linked(t)
	for _, chat := range []string{ana, team} {
		id := r.deliver(message{Chat: chat, Sender: bob, Text: "estragada", Corrupt: true})
		r.equal("reported", next[*events.UndecryptableMessage](r).Info.ID, id)
		r.equal("from the sender", next(r, withID(id), func(m *events.Message) bool { return m.RetryCount == 1 }).Message.GetConversation(), "estragada")
		r.equal("from the phone", next(r, withID(id), func(m *events.Message) bool { return m.UnavailableRequestID != "" }).Message.GetConversation(), "estragada")
	}
	r.deliver(message{Chat: ana, Text: "x", ViewOnce: true, Unavailable: "view_once"})
	r.equal("stub", next[*events.UndecryptableMessage](r).UnavailableType, events.UnavailableTypeViewOnce)

	r.inject(sandbox.Fault{Kind: sandbox.IgnoreRetry})
	r.inject(sandbox.Fault{Kind: sandbox.PhoneSilent, Count: sandbox.Always})
	id := r.deliver(message{Chat: bob, Text: "perdida", Corrupt: true})
	r.drained()
	_, came := take(r, withID(id))
	r.equal("came although nobody answered", came, false)
}

func TestMediaDownload(t *testing.T) {
	r := linked(t)
	data := bytes.Repeat([]byte("pixels"), 5000)
	for _, kind := range []sandbox.MediaKind{sandbox.Image, sandbox.Video, sandbox.Audio, sandbox.Voice, sandbox.Document, sandbox.Sticker} {
		m := r.receive(message{Chat: ana, Media: &sandbox.Media{Kind: kind, Data: data}}).Message
		file := map[sandbox.MediaKind]whatsmeow.DownloadableMessage{
			sandbox.Image: m.ImageMessage, sandbox.Video: m.VideoMessage, sandbox.Audio: m.AudioMessage,
			sandbox.Voice: m.AudioMessage, sandbox.Document: m.DocumentMessage, sandbox.Sticker: m.StickerMessage,
		}[kind]
		got, err := r.cli.Download(t.Context(), file)
		r.ok(err)
		r.equal(string(kind), got, data)
	}

	m := r.receive(message{Chat: team, Sender: ana, Media: &sandbox.Media{Kind: sandbox.Image, Data: data}})
	image := m.Message.ImageMessage
	r.inject(sandbox.Fault{Kind: sandbox.DownloadError})
	_, err := r.cli.Download(t.Context(), image)
	r.equal("failed", errors.Is(err, whatsmeow.ErrMediaDownloadFailedWith404), true)
	r.inject(sandbox.Fault{Kind: sandbox.ExpireMedia})
	_, err = r.cli.Download(t.Context(), image)
	r.equal("expired", errors.Is(err, whatsmeow.ErrMediaDownloadFailedWith410), true)

	r.inject(sandbox.Fault{Kind: sandbox.MediaGone})
	r.ok(r.cli.SendMediaRetryReceipt(t.Context(), &m.Info, image.MediaKey))
	_, err = whatsmeow.DecryptMediaRetryNotification(next[*events.MediaRetry](r), image.MediaKey)
	r.equal("gone", errors.Is(err, whatsmeow.ErrMediaNotAvailableOnPhone), true)
	r.ok(r.cli.SendMediaRetryReceipt(t.Context(), &m.Info, image.MediaKey))
	fresh, err := whatsmeow.DecryptMediaRetryNotification(next[*events.MediaRetry](r), image.MediaKey)
	r.ok(err)
	image.DirectPath = fresh.DirectPath
	got, err := r.cli.Download(t.Context(), image)
	r.ok(err)
	r.equal("uploaded again", got, data)
}
