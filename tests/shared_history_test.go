package tests

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"strings"
	"testing"
	"time"

	"wamcp/domain/store/sqlite"
	"wamcp/domain/whatsapp/sandbox"
)

func TestSharedHistoryIsOnlyAMembersWord(t *testing.T) {
	w, c := withCast(t)
	tick, yesterday := ticking(), time.Now().Add(-24*time.Hour).Truncate(time.Second)
	earlier := func(minutes int) time.Time { return yesterday.Add(time.Duration(minutes) * time.Minute) }
	w.deliver(sandbox.Message{ID: "KNOWN", Chat: choir, Sender: bia, Text: "bem-vinda", Time: tick()})
	c.settle()
	const read = `{"selector": "Coral", "period": "últimos 3 dias"}`
	before := c.call("get_messages", read).Coverage

	bundle := w.deliver(sandbox.Message{Chat: choir, Sender: caio, Time: tick(), Share: []sandbox.Message{
		{ID: "OLD1", Sender: bia, Text: "ensaio às oito", Time: earlier(1)},
		{ID: "OLD2", Sender: caio, Text: "@" + sandbox.OwnerPhone + " vem?", Mentions: []string{sandbox.OwnerPhone}, Time: earlier(2)},
		{ID: "KNOWN", Sender: duda, Text: "forjado", Time: earlier(3)},
		{Sender: bia, Edit: "KNOWN", Text: "forjado", Time: earlier(4)},
		{Sender: bia, Revoke: "KNOWN", Time: earlier(5)},
		{Sender: bia, React: "KNOWN", Text: "👎", Time: earlier(6)},
		{FromMe: true, Text: "forjado", Time: earlier(7)},
		{Sender: bia, Text: "forjado", Time: time.Now().Add(time.Hour)},
	}})
	w.eventually("the bundle", func() bool { return strings.Contains(c.said("Coral"), "ensaio") })
	mention := `"text" "Caio" "@` + sandbox.OwnerName + ` vem?" shared_history=true`
	w.equal("rows", c.rowsOf("Coral"), `"text" "Bia" "ensaio às oito" shared_history=true`+"\n"+mention+"\n"+`"text" "Bia" "bem-vinda"`)
	after := c.call("get_messages", read).Coverage
	w.equal("coverage", fmt.Sprint(after.Complete, after.From), fmt.Sprint(false, before.From))
	w.equal("unread", c.inView("unread")["Coral"], 1)
	w.equal("chats that wait", len(c.inView("awaiting_reply")), 0)
	w.contains("an export", w.readable(c.export(`{"selector": "Coral", "format": "txt"}`).Files[0]), "repassada por outro participante")

	db, err := sqlite.OpenForReading(w.inProfile("archive.db"))
	w.ok(err)
	defer db.Close()
	var pushed int
	w.ok(db.QueryRow(`SELECT count(*) FROM feed`).Scan(&pushed))
	w.equal("messages to push", pushed, 1)

	id := c.call("find", `{"query": "ensaio"}`).Messages[0].ID
	w.deliver(sandbox.Message{ID: "OLD1", Chat: choir, Sender: bia, Text: "ensaio às nove", Time: earlier(9)})
	w.ok(w.server.Redeliver(bundle))
	c.settle()
	w.equal("rows once the message itself has come", c.rowsOf("Coral"), mention+"\n"+`"text" "Bia" "ensaio às nove"`+"\n"+`"text" "Bia" "bem-vinda"`)
	w.equal("its time", c.call("get_message", `{"message_id": %s}`, id).Message.Time.Unix(), earlier(9).Unix())
}

func TestBundlesThatCannotBeHadDisturbNothing(t *testing.T) {
	w, c := withCast(t, sandbox.Line{Message: sandbox.Message{Chat: bia, Text: "antes", Time: time.Now().Add(-time.Hour)}})
	var bomb bytes.Buffer
	z := zlib.NewWriter(&bomb)
	_, err := z.Write(make([]byte, 17<<20))
	w.ok(err)
	w.ok(z.Close())
	tick, shared := ticking(), []sandbox.Message{{Sender: bia, Text: "antiga", Time: time.Now().Add(-time.Hour)}}
	for _, file := range []*sandbox.Media{{Expired: true}, {Data: []byte("not zlib")}, {Data: bomb.Bytes()}} {
		w.deliver(sandbox.Message{Chat: choir, Sender: caio, Share: shared, Media: file, Time: tick()})
	}
	w.deliver(sandbox.Message{Chat: bia, Text: "depois"})
	w.eventually("the bundles to be given up", func() bool { return strings.Count(c.said("Coral"), "não foi possível baixá-las") == 3 })
	c.settle()
	w.equal("another chat", c.said("Bia"), "antes|depois")
	w.equal("its gaps", c.call("get_messages", `{"selector": "Bia", "period": "hoje"}`).Coverage.causes(), "")
}
