package tests

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// attempted is a message with the changes that came too late for it.
type attempted struct {
	message
	Attempts []struct{ Kind, Sender, Text string }
}

func (m attempted) String() string {
	return fmt.Sprintf("%q edited=%t deleted=%t %v", m.Text, m.Edited, m.Deleted, m.Attempts)
}

func (c *client) attemptedIn(selector string) []attempted {
	c.w.Helper()
	page := c.call("get_messages", `{"selector": %s, "order": "oldest", "limit": 500}`, selector)
	return as[struct{ Messages []attempted }](c.w, page.raw).Messages
}

func TestALateChangeIsOnlyAnAttemptInAnyOrder(t *testing.T) {
	const (
		triedEdit   = `"um" edited=false deleted=false [{edit Bia dois}]`
		triedRevoke = `"um" edited=false deleted=false [{revoke Bia }]`
		backdated   = `{"protocolMessage": {"type": "MESSAGE_EDIT", "key": {"ID": "TARGET", "fromMe": true}, "timestampMS": MILLIS, "editedMessage": {"conversation": "dois"}}}`
	)
	cases := []struct {
		name   string
		delay  time.Duration
		change sandbox.Message
		want   string
	}{
		{"an edit in time, received days later", 20 * time.Minute, sandbox.Message{Sender: bia, Edit: "T", Text: "dois"}, `"dois" edited=true deleted=false []`},
		{"an edit", 21 * time.Minute, sandbox.Message{Sender: bia, Edit: "T", Text: "dois"}, triedEdit},
		{"an encrypted edit", time.Hour, sandbox.Message{Sender: bia, SecretEdit: "T", Text: "dois"}, triedEdit},
		{"an edit that its sender backdated", 20*time.Minute + 30*time.Second, sandbox.Message{Sender: bia, Raw: []byte(backdated)}, triedEdit},
		{"an edit with no right", time.Hour, sandbox.Message{Sender: duda, Edit: "T", Text: "dois"}, `"um" edited=false deleted=false []`},
		{"a deletion in time, received days later", 60 * time.Hour, sandbox.Message{Sender: bia, Revoke: "T"}, `"" edited=false deleted=true []`},
		{"a deletion", 61 * time.Hour, sandbox.Message{Sender: bia, Revoke: "T"}, triedRevoke},
		{"an admin's deletion", 61 * time.Hour, sandbox.Message{Sender: caio, Revoke: "T"}, `"um" edited=false deleted=false [{revoke Caio }]`},
	}
	w, c := withCast(t)
	clock := time.Now().AddDate(0, 0, -10)
	orders := []string{"after", "before"}
	for _, order := range orders {
		for i, test := range cases {
			clock = clock.Add(time.Second)
			target := sandbox.Message{ID: fmt.Sprint("T", order[:1], i), Chat: choir, Sender: bia, Text: "um", Time: clock}
			if order == "after" {
				w.deliver(target)
			} else {
				w.ok(w.server.Seed(sandbox.Line{Message: target}))
			}
			change := test.change
			aim(&change, target, clock.Add(test.delay))
			if change.Raw != nil {
				claimed := fmt.Sprint(change.Time.Add(-50 * time.Second).UnixMilli())
				change.Raw = []byte(strings.NewReplacer("TARGET", target.ID, "MILLIS", claimed).Replace(backdated))
			}
			w.deliver(change)
			if order == "before" {
				w.ok(w.server.Redeliver(target.ID))
			}
		}
	}
	c.settle()
	got := c.attemptedIn("Coral")
	w.equal("messages", len(got), len(orders)*len(cases))
	for i, m := range got {
		test := cases[i%len(cases)]
		w.equal(test.name+", "+orders[i/len(cases)]+" its target", m.String(), test.want)
	}
}

func TestWhatWasChangedLateIsStillFoundAndExported(t *testing.T) {
	w, c := withCast(t)
	old := time.Now().AddDate(0, 0, -200)
	receipt := &sandbox.Media{Kind: sandbox.Document, Data: []byte("recibo"), Name: "recibo.txt"}
	price := w.deliver(sandbox.Message{Chat: bia, Text: "Devo R$ 5.000", Time: old})
	paper := w.deliver(sandbox.Message{Chat: bia, Text: "assinado", Media: receipt, Time: old.Add(time.Minute)})
	c.settle()
	before := c.attemptedIn("Bia")
	cached := c.call("get_media", `{"message_id": %s}`, before[1].ID).Path

	w.deliver(sandbox.Message{Chat: bia, Edit: price, Text: "Devo cinquenta"})
	w.deliver(sandbox.Message{Chat: bia, Revoke: paper})
	c.settle()
	w.ok(w.server.PushHistory()) // in which the sandbox's phone has made both changes
	c.settle()
	for query, want := range map[string]int{"5.000": 1, "assinado": 1, "cinquenta": 0} {
		w.equal("hits for "+query, len(c.call("find", `{"query": %s}`, query).Messages), want)
	}
	_, err := os.Stat(cached)
	w.ok(err)
	record := c.call("get_message", `{"message_id": %s}`, before[0].ID)
	w.equal("the message", as[struct{ Message attempted }](w, record.raw).Message.String(), `"Devo R$ 5.000" edited=false deleted=false [{edit Bia Devo cinquenta}]`)
	w.equal("it has revisions or a time of deletion", strings.Contains(record.raw, "revisions") || strings.Contains(record.raw, "deleted_at"), false)

	inFormats(t, c, exportFormats, func(w *world, c *client, format string) {
		text := w.readable(c.export(`{"selector": "Bia", "format": %s}`, format).Files[0])
		marks := []string{"Tentativa de edição", "Tentativa de apagar"}
		if format == "json" {
			marks = []string{`"kind":"edit"`, `"kind":"revoke"`}
		}
		for _, part := range append(marks, "Devo R$ 5.000", "assinado", "cinquenta") {
			w.contains("the export", text, part)
		}
	})
}

func TestALateEditThatCannotBeDecryptedIsAnAttemptToo(t *testing.T) {
	// The secret of so old a text is not kept.
	old := sandbox.Message{ID: "OLD", Chat: bia, Text: "um", Time: time.Now().AddDate(0, -2, 0)}
	w, c := withCast(t, sandbox.Line{Message: old})
	w.deliver(sandbox.Message{Chat: bia, SecretEdit: old.ID, Text: "dois"})
	c.settle()
	w.equal("while it is sealed", c.attemptedIn("Bia")[0].String(), `"um" edited=false deleted=false [{edit Bia }]`)
	w.ok(w.server.PushHistory()) // which has the edited text, and the secret
	c.settle()
	w.eventually("the edit to be opened", func() bool { return strings.Contains(c.attemptedIn("Bia")[0].String(), "dois") })
	w.equal("after history", c.attemptedIn("Bia")[0].String(), `"um" edited=false deleted=false [{edit Bia dois}]`)
}

func TestADeletionInTimeAlsoRemovesLateEdits(t *testing.T) {
	w, c := withCast(t)
	sent := time.Now().Add(-3 * time.Hour)
	id := w.deliver(sandbox.Message{Chat: bia, Text: "um", Time: sent})
	w.deliver(sandbox.Message{Chat: bia, Edit: id, Text: "zqantes", Time: sent.Add(time.Hour)})
	c.settle()
	w.equal("before", c.attemptedIn("Bia")[0].String(), `"um" edited=false deleted=false [{edit Bia zqantes}]`)
	w.deliver(sandbox.Message{Chat: bia, Revoke: id, Time: sent.Add(2 * time.Hour)})
	w.deliver(sandbox.Message{Chat: bia, Edit: id, Text: "zqdepois"})
	c.settle()
	w.equal("after", c.attemptedIn("Bia")[0].String(), `"" edited=false deleted=true []`)
	c.close()
	w.equal("an attempt's words are in the archive", w.isOnDisk("zqantes") || w.isOnDisk("zqdepois"), false)
}
