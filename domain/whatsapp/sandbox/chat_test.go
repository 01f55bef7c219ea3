package sandbox_test

import (
	"slices"
	"testing"
	"time"

	hist "go.mau.fi/whatsmeow/proto/waHistorySync"
	"go.mau.fi/whatsmeow/proto/waWeb"
	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain/whatsapp/sandbox"
)

func TestStatusUpdates(t *testing.T) {
	r := newRig(t, sandbox.Options{})
	r.seed(message{Chat: sandbox.StatusChat, Sender: bob, Text: "na praia"})
	blobs := r.pair()
	r.equal("in conversations", len(r.parse(blobs...)), 0)
	i := slices.IndexFunc(blobs, func(b *hist.HistorySync) bool { return b.GetSyncType() == hist.HistorySync_INITIAL_STATUS_V3 })
	stored, err := r.cli.ParseWebMessage(types.EmptyJID, blobs[i].StatusV3Messages[0])
	r.ok(err)
	r.equal("history", []any{stored.Info.Chat, stored.Info.Sender, stored.Message.GetConversation()}, []any{types.StatusBroadcastJID, pn(bob), "na praia"})

	for phone, sender := range map[string]types.JID{ana: r.lid(ana), bob: pn(bob)} {
		m := r.receive(message{Chat: sandbox.StatusChat, Sender: phone, Text: "bom dia"})
		r.equal("live", []any{m.Info.Chat, m.Info.Sender, m.Message.GetConversation()}, []any{types.StatusBroadcastJID, sender, "bom dia"})
	}
	r.drained()
}

func TestChannels(t *testing.T) {
	const news = "120363000000000002@newsletter"
	r := newRig(t, sandbox.Options{})
	r.ok(r.srv.Seed(sandbox.Line{Channel: &sandbox.Channel{ID: news, Name: "Notícias", Description: "Do bairro", Subscribers: 12}}))
	r.seed(message{ID: "OLD", Chat: news, Text: "antiga"})
	r.equal("history", r.parse(r.pair()...)["OLD"].Info.Sender, jid(news))

	followed, err := r.cli.GetSubscribedNewsletters(t.Context())
	r.ok(err)
	one, err := r.cli.GetNewsletterInfo(t.Context(), jid(news))
	r.ok(err)
	for _, c := range []*types.NewsletterMetadata{followed[0], one} {
		r.equal("metadata", []any{c.ID, c.ThreadMeta.Name.Text, c.ThreadMeta.Description.Text, c.ThreadMeta.SubscriberCount}, []any{jid(news), "Notícias", "Do bairro", 12})
	}
	_, err = r.cli.GetNewsletterInfo(t.Context(), jid("1@newsletter"))
	r.equal("unknown channel", err != nil, true)

	post := r.receive(message{Chat: news, Text: "feira hoje"})
	r.equal("post", []any{post.Info.Chat, post.Message.GetConversation()}, []any{jid(news), "feira hoje"})
	r.deliver(message{Chat: news, Edit: post.Info.ID, Text: "feira amanhã"})
	edit := next(r, withID(post.Info.ID))
	r.equal("edit", []any{edit.Message.GetConversation(), edit.NewsletterMeta.OriginalTS}, []any{"feira amanhã", post.Info.Timestamp})
	r.drained()
}

func TestCalls(t *testing.T) {
	r := linked(t)
	id, err := r.srv.Ring(sandbox.Call{From: ana, Video: true})
	r.ok(err)
	offer := next[*events.CallOffer](r)
	r.equal("offer", []any{offer.CallID, offer.CallCreator, offer.CallCreatorAlt, len(offer.Data.GetChildrenByTag("video"))}, []any{id, r.lid(ana), pn(ana), 1})
	r.ok(r.srv.HangUp(id))
	r.equal("end", next[*events.CallTerminate](r).CallID, id)
	r.equal("history", r.parse(r.history())[id].SourceWebMsg.GetMessageStubType(), waWeb.WebMessageInfo_CALL_MISSED_VIDEO)
	r.equal("hanging up twice", r.srv.HangUp(id) != nil, true)
	r.drained()
}

func TestUnread(t *testing.T) {
	r := newRig(t, sandbox.Options{})
	r.seedContact(sandbox.Contact{Phone: bob, Timer: 24 * time.Hour})
	r.seed(
		message{Chat: ana, Text: "lida"}, message{ID: "A", Chat: ana, Text: "x", Unread: true}, message{ID: "B", Chat: ana, Text: "x", Unread: true},
		message{Chat: bob, Text: "x", Unread: true}, message{Chat: bob, FromMe: true, Text: "answered, so read"},
	)
	bootstrap := r.pair()[0]
	r.equal("unread", conversation(bootstrap, r.lid(ana)).GetUnreadCount(), uint32(2))
	r.equal("answered", conversation(bootstrap, pn(bob)).GetUnreadCount(), uint32(0))
	r.equal("timer", conversation(bootstrap, pn(bob)).GetEphemeralExpiration(), uint32(86400))

	r.ok(r.srv.ReadOnPhone(ana))
	e := r.receipt("A", types.ReceiptTypeReadSelf)
	r.equal("direct", []any{e.Chat, e.IsFromMe, e.MessageIDs}, []any{r.lid(ana), true, []string{"A", "B"}})
	r.equal("nothing left to read", r.srv.ReadOnPhone(ana) != nil, true)

	id := r.deliver(message{Chat: team, Sender: bob, Text: "x"})
	r.ok(r.srv.ReadOnPhone(team))
	e = r.receipt(id, types.ReceiptTypeReadSelf)
	r.equal("group", []any{e.Chat, e.IsFromMe, e.MessageIDs}, []any{jid(team), true, []string{id}})
	r.drained()
}
