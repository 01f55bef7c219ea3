package tests

import (
	"fmt"
	"os"
	"testing"
	"time"

	"wamcp/domain/store/sqlite"
	"wamcp/domain/whatsapp/sandbox"
)

func keepInChat(id, keepType string, at time.Time) sandbox.Message {
	raw := request(`{"keepInChatMessage": {"key": {"ID": %s, "fromMe": true}, "keepType": %s}}`, id, keepType)
	return sandbox.Message{Chat: brunoPhone, Time: at, Raw: []byte(raw)}
}

// ended is a message from Bruno whose timer ended a moment ago.
func ended(id string) sandbox.Message {
	return sandbox.Message{ID: id, Chat: brunoPhone, Time: ago(30 * time.Minute), Text: "texto " + id, Expiration: time.Minute}
}

func (c *client) brunoTexts() string {
	return fmt.Sprint(texts(c.call("get_messages", `{"selector": "Bruno", "types": ["text", "document"], "order": "oldest"}`).Messages))
}

// storedCount counts the rows of the archive that have a text, whatever reads show.
func (w *world) storedCount(text string) (n int) {
	w.Helper()
	db, err := sqlite.OpenForReading(w.inProfile("archive.db"))
	w.ok(err)
	defer db.Close()
	w.ok(db.QueryRow(`SELECT count(*) FROM messages WHERE instr(text || extra, ?)`, text).Scan(&n))
	return n
}

func TestDisappearingMessagesGoWhenTheirTimersEnd(t *testing.T) {
	fromHistory, keptInHistory := ended("jabuticaba1"), ended("KEPT1")
	fromHistory.Expiration, fromHistory.Stored = 0, []byte(`{"ephemeralDuration": 60}`)
	keptInHistory.Stored = []byte(`{"keepInChat": {"keepType": "KEEP_FOR_ALL"}}`)
	w, c := sender(t, sandbox.Line{Message: fromHistory}, sandbox.Line{Message: keptInHistory})

	w.deliver(sandbox.Message{Chat: brunoPhone, Time: ago(20 * time.Minute), Text: "ainda não", Expiration: 24 * time.Hour})
	w.deliver(sandbox.Message{Chat: brunoPhone, FromMe: true, Time: ago(10 * time.Minute), Text: "jabuticaba do celular", Expiration: time.Minute})
	w.deliver(keepInChat("KEPT2", "KEEP_FOR_ALL", ago(29*time.Minute)))
	w.deliver(keepInChat("jabuticaba2", "UNDO_KEEP_FOR_ALL", ago(28*time.Minute)))
	for _, id := range []string{"KEPT2", "jabuticaba2"} {
		w.deliver(ended(id))
	}
	w.deliver(keepInChat("jabuticaba2", "KEEP_FOR_ALL", ago(29*time.Minute)))
	file := sandbox.Message{ID: "FILE", Chat: brunoPhone, Time: ago(5 * time.Minute), Text: "jabuticaba em anexo", Expiration: time.Minute,
		Media: &sandbox.Media{Kind: sandbox.Document, Data: []byte("anexo"), Name: "a.txt"}}
	w.deliver(keepInChat("FILE", "KEEP_FOR_ALL", ago(5*time.Minute)))
	w.deliver(file)
	c.settle()
	cached := c.call("get_media", `{"message_id": %s}`, c.idOf("anexo")).Path
	w.deliver(keepInChat("FILE", "UNDO_KEEP_FOR_ALL", time.Now()))
	c.settle()
	const left = "[Oi, Bruno texto KEPT1 texto KEPT2 ainda não]"
	w.equal("what reads show at once", c.brunoTexts(), left)

	w.eventually("the messages and the file to go", func() bool {
		_, err := os.Stat(cached)
		return w.storedCount("jabuticaba") == 0 && os.IsNotExist(err)
	})
	w.ok(w.server.PushHistory())
	w.ok(w.server.Redeliver("FILE"))
	c.settle()
	w.equal("stored again", w.storedCount("jabuticaba"), 0)
	w.equal("what is left", c.brunoTexts(), left)
	w.equal("complete", c.call("get_messages", `{"selector": "Bruno", "period": "últimos 45 minutos"}`).Coverage.Complete, true)
}

func TestAKeepThatWaitedInTheQueueSavesItsMessage(t *testing.T) {
	w, c := sender(t)
	c.close()
	for _, m := range []sandbox.Message{ended("KEPT"), ended("jabuticaba"), keepInChat("KEPT", "KEEP_FOR_ALL", ago(30*time.Minute))} {
		w.deliver(m)
	}
	c = w.serve()
	c.settle()
	w.eventually("the other to go", func() bool { return w.storedCount("jabuticaba") == 0 })
	w.equal("what is left", c.brunoTexts(), "[Oi, Bruno texto KEPT]")
}

func TestWhatWamcpSendsDisappearsFromTheLedgerToo(t *testing.T) {
	w, c := sender(t)
	w.deliver(sandbox.Message{Chat: brunoPhone, Raw: []byte(`{"protocolMessage": {"type": "EPHEMERAL_SETTING", "ephemeralExpiration": 1}}`)})
	c.settle()
	sent := c.perform(`{"selector": "Bruno", "text": "jabuticaba"}`)
	w.eventually("the text to go", func() bool { return w.storedCount("jabuticaba") == 0 && w.filesWith("jabuticaba", "actions") == "" })
	w.equal("a replay", c.confirm(sent).Status, "sent")
}

func TestDisappearingMessagesWithoutTimersStayUntilPurged(t *testing.T) {
	w, c := sender(t)
	w.run("config", "set", "keep_deleted", "true")
	w.deliver(ended("OLD"))
	c.settle()
	w.eventually("its timer to end", func() bool {
		db, err := sqlite.OpenForReading(w.inProfile("archive.db"))
		w.ok(err)
		defer db.Close()
		var timers int
		w.ok(db.QueryRow(`SELECT count(*) FROM timers`).Scan(&timers))
		return timers == 0
	})
	// It is now as an earlier release would have stored it.
	w.run("config", "set", "keep_deleted", "false")
	w.ok(w.server.PushHistory())
	w.deliver(sandbox.Message{Chat: brunoPhone, Text: "ainda não", Expiration: 24 * time.Hour})
	c.settle()
	w.equal("the chat", c.brunoTexts(), "[Oi, Bruno texto OLD ainda não]")

	const removal = `{"kind": "purge_local", "disappearing": true}`
	w.contains("doctor's fix", w.findings()["disappearing"].Fix, removal)
	c.perform(removal)
	w.equal("the chat after the purge", c.brunoTexts(), "[Oi, Bruno ainda não]")
	w.equal("doctor afterwards", w.findings()["disappearing"].Status, "ok")
}
