package inbound_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"go.mau.fi/whatsmeow/binary"
	"go.mau.fi/whatsmeow/proto/waVnameCert"
	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain"
	"wamcp/domain/whatsapp/inbound"
)

const hello = `{"conversation":"Oi"}`

func TestChatAndSender(t *testing.T) {
	r := newRig(t)
	for _, c := range []struct {
		chat, sender string
		want         domain.Key
	}{
		{biaLID, "100000000000002:12@lid", key(biaLID, biaLID, "M1")},
		{group, "5511900000002:99@hosted", key(group, bia, "M1")},
		{biaLID, ownerLID, key(biaLID, owner, "M1")},
		{ownerLID, ownerLID, key(owner, owner, "M1")},
		{"status@broadcast", bia, key(domain.StatusAddress, bia, "M1")},
		{list, bia, key(bia, bia, "M1")},
		{list, owner, key(list, owner, "M1")},
		{channel, channel, key(channel, channel, "M1")},
	} {
		got := only(t, r.event(t, live(c.chat, c.sender, hello)).Messages)
		same(t, got.Key, c.want)
		same(t, got.FromMe, c.want.Sender == owner)
	}
}

func TestMentionsAndReplies(t *testing.T) {
	r := newRig(t)
	long := strings.Repeat("é", 195)
	for _, c := range []struct {
		name, text, context, want string
		reply                     *domain.Reply
		toMe                      bool
	}{
		{name: "listed", text: "@100000000000002, @1000000000000021 às @10", context: `"mentionedJID":["` + biaLID + `"]`,
			want: domain.Mention(biaLID) + ", @1000000000000021 às @10"},
		{name: "owner", text: "@100000000000000!", context: `"mentionedJID":["` + ownerLID + `"]`, want: domain.Mention(owner) + "!", toMe: true},
		{name: "unlisted but known", text: "@100000000000001", want: domain.Mention(anaLID)},
		{name: "group", text: "Veja @" + group, context: `"groupMentions":[{"groupJID":"` + group + `","groupSubject":"Bloco A"}]`, want: "Veja @Bloco A"},
		{name: "address that poses as a mark", text: "@123", context: `"mentionedJID":["123@\ufdd1x"]`, want: "@123"},
		{name: "reply to the owner", text: "Sim", want: "Sim", toMe: true,
			context: `"stanzaID":"T","participant":"` + ownerLID + `","quotedMessage":{"imageMessage":{"caption":"@100000000000002 vem?","contextInfo":{"mentionedJID":["` + biaLID + `"]}}}`,
			reply:   &domain.Reply{ID: "T", Sender: owner, Text: domain.Mention(biaLID) + " vem?"}},
		{name: "excerpt cut inside a mention", text: "Sim", want: "Sim",
			context: `"stanzaID":"T","quotedMessage":{"conversation":"` + long + `@100000000000001 e mais"}`,
			reply:   &domain.Reply{ID: "T", Text: long + "…"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := only(t, r.event(t, live(group, bia, fmt.Sprintf(`{"extendedTextMessage":{"text":%q,"contextInfo":{%s}}}`, c.text, c.context))).Messages)
			same(t, got.Text, c.want)
			same(t, got.Reply, c.reply)
			same(t, got.ToMe, c.toMe)
		})
	}
}

func TestAliasesAndNames(t *testing.T) {
	r := newRig(t)
	e := live(biaLID, biaLID, hello)
	e.Info.SenderAlt, e.Info.PushName = jid("5511900000002:3@s.whatsapp.net"), " Bia\xff"
	e.Info.VerifiedName = &types.VerifiedName{Details: &waVnameCert.VerifiedNameCertificate_Details{VerifiedName: new("Bia Bolos")}}
	batch := r.event(t, e)
	same(t, batch.Aliases, []domain.AddressPair{{Phone: bia, Hidden: biaLID}})
	same(t, batch.Names, []domain.Name{
		{Person: biaLID, Source: domain.ChosenName, Name: "Bia\ufffd", At: sent},
		{Person: biaLID, Source: domain.BusinessName, Name: "Bia Bolos", At: sent},
	})

	e = live(bia, owner, hello)
	e.Info.RecipientAlt = jid(biaLID)
	same(t, r.event(t, e).Aliases, []domain.AddressPair{{Phone: bia, Hidden: biaLID}})
	same(t, r.event(t, live(group, anaLID, hello)).Aliases, []domain.AddressPair{{Phone: ana, Hidden: anaLID}})
}

func TestContacts(t *testing.T) {
	r := newRig(t)
	check(t, r.client.Store.Contacts.PutContactName(t.Context(), jid(ana), "Ana", "Ana"))
	_, _, err := r.client.Store.Contacts.PutPushName(t.Context(), jid(anaLID), "Aninha")
	check(t, err)
	batch, err := r.Contacts(t.Context())
	check(t, err)
	same(t, batch.Aliases, []domain.AddressPair{{Phone: owner, Hidden: ownerLID}, {Phone: ana, Hidden: anaLID}})
	stamp := batch.Names[len(batch.Names)-1].At
	same(t, stamp.After(sent), true)
	same(t, batch.Names, []domain.Name{
		{Person: anaLID, Source: domain.ChosenName, Name: "Aninha"},
		{Person: ana, Source: domain.SavedName, Name: "Ana", At: stamp},
	})
}

func TestKeyStoreFailureIsAnError(t *testing.T) {
	r := newRig(t)
	check(t, r.db.Close())
	_, lookup := r.Event(t.Context(), live(biaLID, biaLID, hello))
	_, secret := r.Event(t.Context(), live(ana, ana, `{"pollUpdateMessage":{"pollCreationMessageKey":{"ID":"T","fromMe":true}}}`))
	_, contacts := r.Contacts(t.Context())
	if lookup == nil || secret == nil || contacts == nil {
		t.Errorf("errors: %v, %v, %v", lookup, secret, contacts)
	}
}

func TestUndecryptable(t *testing.T) {
	r := newRig(t)
	base := domain.Incoming{Key: key(bia, bia, "M1"), Time: sent}
	missing, viewOnce := base, base
	missing.Type, missing.Missing = domain.UnsupportedMessage, true
	viewOnce.Type, viewOnce.Details.ViewOnce = domain.ImageMessage, true
	for name, c := range map[string]struct {
		shape func(*events.UndecryptableMessage)
		want  []domain.Incoming
	}{
		"message":   {func(*events.UndecryptableMessage) {}, []domain.Incoming{missing}},
		"view-once": {func(e *events.UndecryptableMessage) { e.UnavailableType, e.Info.MediaType = "view_once", "image" }, []domain.Incoming{viewOnce}},
		"hidden":    {func(e *events.UndecryptableMessage) { e.DecryptFailMode = "hide" }, nil},
		"reaction":  {func(e *events.UndecryptableMessage) { e.Info.Type = "reaction" }, nil},
		"edit":      {func(e *events.UndecryptableMessage) { e.Info.Edit = "1" }, nil},
		"peer":      {func(e *events.UndecryptableMessage) { e.Info.Category = "peer" }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			e := &events.UndecryptableMessage{Info: info(bia, bia)}
			c.shape(e)
			same(t, r.event(t, e).Messages, c.want)
		})
	}
}

func TestTimer(t *testing.T) {
	r := newRig(t)
	for message, want := range map[string]domain.ChatUpdate{
		`{"protocolMessage":{"type":"EPHEMERAL_SETTING"}}`:                                                            {At: sent, Timer: new(0)},
		`{"extendedTextMessage":{"text":"x","contextInfo":{"expiration":60,"ephemeralSettingTimestamp":1749999940}}}`: {At: sent.Add(-time.Minute), Timer: new(60)},
		`{"extendedTextMessage":{"text":"x","contextInfo":{"expiration":60,"ephemeralSettingTimestamp":9749999940}}}`: {At: sent, Timer: new(60)},
	} {
		want.Chat = bia
		same(t, only(t, r.event(t, live(bia, bia, message)).Chats), want)
	}
}

func TestCallsRing(t *testing.T) {
	r := newRig(t)
	meta := types.BasicCallMeta{From: jid(biaLID), CallCreator: jid(biaLID), CallCreatorAlt: jid(bia), CallID: "C1", Timestamp: sent}
	want := domain.Incoming{Key: key(biaLID, biaLID, "C1"), Time: sent, Type: domain.CallMessage, Details: domain.Details{Call: &domain.Call{Video: true}}}
	offer := &events.CallOffer{BasicCallMeta: meta, Data: &binary.Node{Tag: "offer", Content: []binary.Node{{Tag: "video"}}}}
	same(t, r.event(t, offer), domain.Batch{Aliases: []domain.AddressPair{{Phone: bia, Hidden: biaLID}}, Messages: []domain.Incoming{want}})

	meta.GroupJID, want.Chat, want.Details.Call = jid(group), group, &domain.Call{}
	same(t, only(t, r.event(t, &events.CallOfferNotice{BasicCallMeta: meta, Media: "audio"}).Messages), want)
}

func TestHistoryNotification(t *testing.T) {
	r := newRig(t)
	announce := func(sender, fields string) domain.Batch {
		return r.event(t, live(sender, sender, `{"protocolMessage":{"type":"HISTORY_SYNC_NOTIFICATION","historySyncNotification":{`+fields+`}}}`))
	}
	const page = `"syncType":"ON_DEMAND","chunkOrder":2,"progress":50,"peerDataRequestSessionID":"R","directPath":"/p"`
	got := only(t, announce(owner, page).Blobs)
	same(t, got, domain.HistoryBlob{ID: "M1", Kind: domain.HistoryOnDemand, Order: 2, Progress: 50, Request: "R", At: sent, Ticket: got.Ticket})
	notification, err := inbound.Notification(got.Ticket)
	check(t, err)
	same(t, notification.GetDirectPath(), "/p")
	same(t, only(t, announce(owner, `"syncType":"PUSH_NAME","initialHistBootstrapInlinePayload":"eA=="`).Blobs).Kind, domain.HistoryOther)

	denied := domain.Batch{History: &domain.History{Denied: true}}
	same(t, announce(owner, `"syncType":"NO_HISTORY"`), denied)
	same(t, announce(owner, `"syncType":"MESSAGE_ACCESS_STATUS","messageAccessStatus":{"completeAccessGranted":false}`), denied)
	same(t, announce(owner, `"syncType":"MESSAGE_ACCESS_STATUS","messageAccessStatus":{"completeAccessGranted":true}`), domain.Batch{})
	same(t, announce(bia, page), domain.Batch{})
}
