package tests

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

const (
	postStatus = `{"kind": "post_status", "text": "Férias!"}`
	// Two invented contacts with whom nothing was exchanged. The address book has only the hidden address of the second.
	quietPhone, hiddenPhone = "5511900000061", "5511900000062"
)

func poster(t *testing.T) (*world, *client) {
	t.Helper()
	w, c := sender(t,
		sandbox.Line{Contact: &sandbox.Contact{Phone: quietPhone, Name: "Chefe"}},
		sandbox.Line{Contact: &sandbox.Contact{Phone: hiddenPhone, Name: "Vizinha", Addressing: sandbox.LIDOnly}})
	w.run("config", "set", "approval", "phrase")
	return w, c
}

// viewers names those who could decrypt the last status.
func (w *world) viewers() string {
	w.Helper()
	names := map[string]string{sandbox.AnaLimaPhone: "Ana", brunoPhone: "Bruno", quietPhone: "Chefe", hiddenPhone: "Vizinha", strangerPhone: "Carla"}
	var all []string
	for phone := range w.lastSent().Received {
		all = append(all, names[phone])
	}
	slices.Sort(all)
	w.equal("the owner's phone has the status", w.lastSent().OnPhone, true)
	return strings.Join(all, " ")
}

func TestAStatusFollowsThePhonesPrivacy(t *testing.T) {
	w, c := poster(t)
	// The first has no address in common with the address book, and must come before anything teaches the client the other.
	for _, test := range []struct {
		privacy sandbox.Privacy
		want    string
	}{
		{sandbox.Privacy{Status: "blacklist", Listed: []string{hiddenPhone}, Addressing: sandbox.ByNumber}, "Ana Bruno Chefe"},
		{sandbox.Privacy{}, "Ana Bruno Chefe Vizinha"},
		{sandbox.Privacy{Status: "blacklist", Listed: []string{quietPhone, brunoPhone}}, "Ana Vizinha"},
		{sandbox.Privacy{Status: "blacklist", Listed: []string{quietPhone}, Addressing: sandbox.ByNumber}, "Ana Bruno Vizinha"},
		{sandbox.Privacy{Blocked: []string{brunoPhone}}, "Ana Chefe Vizinha"},
		{sandbox.Privacy{Status: "whitelist", Listed: []string{quietPhone, hiddenPhone}}, "Chefe Vizinha"},
		{sandbox.Privacy{Status: "whitelist", Listed: []string{quietPhone, brunoPhone}, Blocked: []string{brunoPhone}, Addressing: sandbox.ByNumber}, "Chefe"},
	} {
		w.ok(w.server.SetPrivacy(test.privacy))
		done := c.carryOut(safe, postStatus)
		w.equal(fmt.Sprintf("%+v", test.privacy), w.viewers(), test.want)
		w.contains("the preview", done.Preview, fmt.Sprintf(": %d pessoa(s)", len(strings.Fields(test.want))))
	}
	w.equal("a direct message to somebody excluded", c.confirm(c.prepare("Bruno", "oi")).Status, "sent")
	w.equal("his copies", w.lastSent().Received[brunoPhone], 1)
}

func TestAStatusSkipsADeletedContact(t *testing.T) {
	w, c := poster(t)
	c.carryOut(safe, postStatus)
	early := c.call("send_message", postStatus)
	w.ok(w.server.Mark(sandbox.Mark{Kind: sandbox.RemoveContact, Chat: brunoPhone}))
	w.equal("prepared before the deletion", c.confirm(early).Status+" "+w.viewers(), "sent Ana Chefe Vizinha")
	w.ok(w.server.SetPrivacy(sandbox.Privacy{Status: "whitelist", Listed: []string{sandbox.AnaLimaPhone, brunoPhone}}))
	c.carryOut(safe, postStatus)
	w.equal("still on the list", w.viewers(), "Ana")

	w.ok(w.server.SetPrivacy(sandbox.Privacy{}))
	early = c.call("send_message", postStatus)
	w.fault(sandbox.PhoneSilent, sandbox.Always)
	w.server.DamageState(sandbox.ContactsLog, sandbox.DamagedLog)
	w.ok(w.server.Mark(sandbox.Mark{Kind: sandbox.RemoveContact, Chat: quietPhone}))
	c.refusesToConfirm("state_damaged", early)
	w.server.DamageState(sandbox.ContactsLog, sandbox.NoDamage)
	w.equal("once the address book can be read", c.confirm(early).Status+" "+w.viewers(), "sent Ana Vizinha")
}

func TestAStatusReachesOnlyThoseOfThePreviewWhoAreStillAllowed(t *testing.T) {
	w, c := poster(t)
	only := func(phones ...string) {
		w.ok(w.server.SetPrivacy(sandbox.Privacy{Status: "whitelist", Listed: phones}))
	}
	only(sandbox.AnaLimaPhone, brunoPhone)
	first, second, third := c.call("send_message", postStatus), c.call("send_message", postStatus), c.call("send_message", postStatus)
	only(brunoPhone, quietPhone)
	w.equal("another list, through another process", w.serve().confirm(first).Status+" "+w.viewers(), "sent Bruno")
	w.ok(w.server.SetPrivacy(sandbox.Privacy{}))
	w.equal("all contacts", c.confirm(second).Status+" "+w.viewers(), "sent Ana Bruno")
	only(quietPhone)
	c.refusesToConfirm("forbidden", third)

	offline := w.serve("--offline").call("send_message", postStatus)
	w.equal("prepared with no connection", c.confirm(offline).Status+" "+w.viewers(), "sent Chefe")
}

func TestAStatusWaitsForItsPrivacyToBeKnown(t *testing.T) {
	w, c := poster(t)
	action := c.call("send_message", postStatus)
	w.ok(w.server.Inject(sandbox.Fault{Kind: sandbox.StatusPrivacyError, Code: 500, Count: sandbox.Always}))
	c.refuses("offline", "send_message", postStatus)
	c.refusesToConfirm("offline", action)
	w.fault(sandbox.Clear, 1)

	for _, privacy := range []sandbox.Privacy{{Status: "close_friends", Listed: []string{brunoPhone}}, {Status: "whitelist"}} {
		w.ok(w.server.SetPrivacy(privacy))
		c.refuses("forbidden", "send_message", postStatus)
		c.refusesToConfirm("forbidden", action)
	}
	w.ok(w.server.SetPrivacy(sandbox.Privacy{Status: "blacklist", Listed: []string{hiddenPhone}, Addressing: sandbox.ByNumber}))
	w.ok(w.server.Inject(sandbox.Fault{Kind: sandbox.LookupError, Code: 500, Count: sandbox.Always}))
	c.refusesToConfirm("offline", action)
	w.equal("after every refusal", fmt.Sprint(c.standing(action).Status, w.frames()), "pending_confirmation0")
	w.fault(sandbox.Clear, 1)
	w.equal("at last", c.confirm(action).Status+" "+w.viewers(), "sent Ana Bruno Chefe")
}
