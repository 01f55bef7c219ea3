package sandbox_test

import (
	"errors"
	"maps"
	"slices"
	"testing"
	"time"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain/whatsapp/sandbox"
)

func TestPairByCode(t *testing.T) {
	r := newRig(t, sandbox.Options{})
	r.start()
	next[*events.QR](r)
	r.equal("waiting", r.srv.Status().Waiting, true)
	code, err := r.cli.PairPhone(t.Context(), "+"+owner, true, whatsmeow.PairClientChrome, "Chrome (Linux)")
	r.ok(err)
	r.equal("wrong code refused", r.srv.PairCode("AAAA-AAAA") != nil, true)
	r.ok(r.srv.PairCode(code))
	r.settled()
	r.equal("account", next[*events.PairSuccess](r).ID.User, owner)
}

func TestPasskeyDemanded(t *testing.T) {
	r := newRig(t, sandbox.Options{})
	r.inject(sandbox.Fault{Kind: sandbox.DemandPasskey})
	r.newClient()
	items, err := r.cli.GetQRChannel(t.Context())
	r.ok(err)
	r.ok(r.cli.Connect())
	r.equal("the phone's view", errors.Is(r.srv.PairQR((<-items).Code), sandbox.ErrPasskeyDemanded), true)
	item := <-items
	r.equal("the client's view", item.Event, whatsmeow.QRChannelEventPasskeyRequest)
	r.equal("challenge", len(item.PasskeyRequest.PublicKey.Challenge), 32)
	r.equal("device", r.srv.Status().Device, "")
}

func TestSessionEnds(t *testing.T) {
	r := linked(t)
	r.inject(sandbox.Fault{Kind: sandbox.Disconnect})
	next[*events.Disconnected](r)
	r.settled()

	r.inject(sandbox.Fault{Kind: sandbox.Replace})
	next[*events.StreamReplaced](r)
	r.inject(sandbox.Fault{Kind: sandbox.LoginFailure})
	r.start()
	next[*events.ClientOutdated](r)
	r.inject(sandbox.Fault{Kind: sandbox.LoginFailure, Code: 402})
	r.start()
	r.equal("ban", next[*events.TemporaryBan](r).Expire, time.Hour)

	r.inject(sandbox.Fault{Kind: sandbox.Refuse, Count: sandbox.Always})
	r.newClient()
	for range 2 {
		r.equal("refused", r.cli.Connect() != nil, true)
	}
	r.inject(sandbox.Fault{Kind: sandbox.Clear})
	r.ok(r.cli.Connect())
	r.settled()
	r.ok(r.cli.Logout(t.Context()))
	r.equal("device after logout", r.srv.Status().Device, "")
}

func TestRelink(t *testing.T) {
	r := linked(t)
	r.receive(message{ID: "BEFORE", Chat: team, Sender: ana, Text: "x"})
	r.inject(sandbox.Fault{Kind: sandbox.Logout})
	next[*events.LoggedOut](r)
	r.until("keys deleted", func() bool { all, err := r.db.GetAllDevices(t.Context()); return err == nil && len(all) == 0 })

	r.deliver(message{ID: "UNLINKED", Chat: ana, Text: "x"})
	blobs := r.pair()
	r.equal("fresh first sync", slices.Sorted(maps.Keys(r.parse(blobs...))), []string{"BEFORE", "UNLINKED"})
	_, live := take(r, withID("UNLINKED"))
	r.equal("came live", live, false)
	r.equal("group", r.receive(message{Chat: team, Sender: ana, Text: "de novo"}).Message.GetConversation(), "de novo")
	r.until("the address book", func() bool {
		c, err := r.cli.Store.Contacts.GetContact(t.Context(), pn(ana))
		return err == nil && c.FullName == "Ana Lima"
	})
}

func TestStatusShowsPresenceAndReading(t *testing.T) {
	r := linked(t)
	first, second := r.receive(message{Chat: ana, Text: "1"}).Info, r.receive(message{Chat: ana, Text: "2"}).Info
	r.drained()
	r.equal("after merely receiving", slices.Concat(r.srv.Status().Presences, r.srv.Status().ReadReceipts), []string(nil))

	next(r, func(e *events.AppStateSyncComplete) bool { return e.Name == "critical_block" }) // presence needs the push name
	r.ok(r.cli.SendPresence(t.Context(), types.PresenceAvailable))
	r.ok(r.cli.SendPresence(t.Context(), types.PresenceUnavailable))
	r.ok(r.cli.MarkRead(t.Context(), []string{first.ID, second.ID}, time.Now(), first.Chat, first.Sender))
	r.until("the receipt", func() bool { return r.srv.Status().ReadReceipts != nil })
	r.equal("read", r.srv.Status().ReadReceipts, []string{first.ID, second.ID})
	r.equal("presences", r.srv.Status().Presences, []string{"available", "unavailable"})
}
