package tests

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wamcp/domain/store/sqlite"
	"wamcp/domain/whatsapp/sandbox"
)

// tracesOf lists the profile's files that hold any of some words. Each word must begin unlike any other,
// and only the rest of it is looked for, since the search index leaves out what a term shares with the one before.
func (w *world) tracesOf(words ...string) string {
	w.Helper()
	var found []string
	w.ok(filepath.WalkDir(w.inProfile(), func(path string, entry fs.DirEntry, err error) error {
		var data []byte
		if err == nil && entry.Type().IsRegular() {
			data, err = os.ReadFile(path)
		}
		for _, word := range words {
			if bytes.Contains(data, []byte(word[2:])) {
				found = append(found, word+" in "+entry.Name())
			}
		}
		if errors.Is(err, fs.ErrNotExist) { // the server is running
			return nil
		}
		return err
	}))
	return strings.Join(found, ", ")
}

// forgets waits until no file holds any of the words.
func (w *world) forgets(words ...string) {
	w.Helper()
	for deadline := time.Now().Add(time.Minute); w.tracesOf(words...) != ""; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatalf("after a minute there is still %s", w.tracesOf(words...))
		}
	}
}

func (c *client) purgeWord(word string) {
	c.w.Helper()
	c.perform(`{"kind": "purge_local", "query": %s}`, word)
}

func TestARevokeLeavesNoWordInAnyFile(t *testing.T) {
	w, c := withCast(t)
	paper := documentFile("ata.txt", "text/plain", "carambolada")
	id := w.deliver(sandbox.Message{Chat: choir, Sender: duda, Text: "senha jabuticabal", Media: &paper})
	w.deliver(sandbox.Message{Chat: choir, Sender: duda, Edit: id, Text: "senha pitangueiral"})
	w.deliver(sandbox.Message{Chat: choir, Sender: bia, ReplyTo: id, Text: "anotado"})
	inPrivate := request(`{"extendedTextMessage": {"text": "em particular", "contextInfo": {"stanzaID": %s, "participant": %s, "remoteJID": %s,
		"quotedMessage": {"conversation": "senha jabuticabal"}}}}`, id, duda+"@s.whatsapp.net", choir)
	w.deliver(sandbox.Message{Chat: bia, Raw: []byte(inPrivate)})
	c.settle()
	stored := c.call("find", `{"query": "pitangueiral"}`).Messages[0].ID
	w.equal("the paper", c.understand(stored)[0].Text, "carambolada")
	c.perform(`{"selector": "Coral", "reply_to": %s, "text": "recebido"}`, stored)
	words := []string{"jabuticabal", "pitangueiral", "carambolada"}
	w.contains("before", w.tracesOf(words...), "archive.db")

	w.deliver(sandbox.Message{Chat: choir, Sender: duda, Revoke: id})
	w.forgets(words...)

	w.deliver(sandbox.Message{Chat: bia, Raw: []byte(inPrivate)})
	w.deliver(sandbox.Message{Chat: choir, Sender: duda, Edit: id, Text: "senha umbuzeiral"})
	c.settle()
	words = append(words, "umbuzeiral")
	w.forgets(words...)
	w.equal("the replies that stay", len(c.call("find", `{"query": "particular"}`).Messages), 2)
	c.kill()
	w.equal("after a kill", w.tracesOf(words...), "")
}

func TestAPurgeByAnotherProcessLeavesNoWordInAnyFile(t *testing.T) {
	w, c := withCast(t)
	w.run("config", "set", "send_interval", "0s")
	id := w.deliver(sandbox.Message{Chat: bia, Text: "senha jabuticabal"})
	c.settle()
	c.perform(`{"selector": "Bia", "text": "senha pitangueiral"}`)
	sent := c.call("find", `{"query": "pitangueiral"}`).Messages[0].ID
	c.perform(`{"kind": "edit", "message_id": %s, "text": "senha cajazeiral"}`, sent)
	c.perform(`{"selector": "Bia", "text": "fica goiabeiral"}`)

	other := w.serve("--offline")
	other.purgeWord("senha")
	other.kill()
	w.forgets("jabuticabal", "pitangueiral", "cajazeiral")
	w.contains("what a recipient may still ask for", w.tracesOf("goiabeiral"), "keys.db")

	w.deliver(sandbox.Message{Chat: bia, ReplyTo: id, Text: "era essa"})
	w.deliver(sandbox.Message{Chat: bia, Edit: id, Text: "senha umbuzeiral"})
	c.settle()
	w.contains("the reply", c.call("find", `{"query": "era essa"}`).raw, `"text":"","unverified":true`)
	w.forgets("jabuticabal", "umbuzeiral")
}

func TestAPurgeWithNoServiceRunningReachesTheKeyStore(t *testing.T) {
	w, c := withCast(t)
	w.run("config", "set", "send_interval", "0s")
	c.perform(`{"selector": "Bia", "text": "senha pitangueiral"}`)
	c.close()
	c = w.serve("--offline")
	c.purgeWord("senha")
	c.close()
	w.equal("what is left", w.tracesOf("pitangueiral"), "")
}

func TestAnExpiredMessageDoesNotComeBackInAQuoteOrAnEdit(t *testing.T) {
	w, c := withCast(t, sandbox.Line{Message: sandbox.Message{ID: "OLD", Chat: bia, Time: ago(10 * day), Text: "senha jabuticabal"}})
	w.contains("before", w.tracesOf("jabuticabal"), "archive.db")
	w.run("config", "set", "retention_days", "3", "--yes")
	w.forgets("jabuticabal")
	w.run("config", "set", "retention_days", "0")
	w.deliver(sandbox.Message{Chat: bia, ReplyTo: "OLD", Text: "era essa"})
	w.deliver(sandbox.Message{Chat: bia, Edit: "OLD", Text: "senha umbuzeiral"})
	c.settle()
	w.contains("the reply", c.call("find", `{"query": "era essa"}`).raw, `"text":"","unverified":true`)
	w.forgets("jabuticabal", "umbuzeiral")
}

func TestKeepDeletedKeepsARevokedMessageThroughAScrub(t *testing.T) {
	w, c := withCast(t)
	w.run("config", "set", "keep_deleted", "true")
	w.deliver(sandbox.Message{Chat: bia, Revoke: w.deliver(sandbox.Message{Chat: bia, Text: "fica jabuticabal"})})
	w.deliver(sandbox.Message{Chat: bia, Text: "sai umbuzeiral"})
	c.settle()
	c.purgeWord("umbuzeiral")
	w.forgets("umbuzeiral")
	kept := c.call("find", `{"query": "jabuticabal"}`).Messages
	w.equal("the revoked message", len(kept) == 1 && kept[0].Deleted, true)
}

func TestViewOnceContentNeverReachesTheDisk(t *testing.T) {
	w, c := withCast(t)
	photo := sandbox.Media{Kind: sandbox.Image, Data: []byte("foto")}
	id := w.deliver(sandbox.Message{Chat: bia, Text: "legenda jabuticabal", Media: &photo, ViewOnce: true})
	w.deliver(sandbox.Message{Chat: bia, Text: "viu?", ReplyTo: id})
	c.settle()
	c.kill()
	w.equal("at once, after a kill", w.tracesOf("jabuticabal"), "")

	c = w.serve()
	w.deliver(sandbox.Message{Chat: bia, Edit: id, Text: "legenda umbuzeiral"})
	w.deliver(sandbox.Message{Chat: bia, Raw: []byte(request(`{"extendedTextMessage": {"text": "e agora?", "contextInfo": {"stanzaID": %s,
		"quotedMessage": {"imageMessage": {"caption": "legenda jabuticabal"}}}}}`, id))})
	c.settle()
	w.forgets("jabuticabal", "umbuzeiral")
	all := c.call("get_messages", `{"selector": "Bia", "order": "oldest"}`)
	w.equal("the rows", fmt.Sprintf("%q", texts(all.Messages)), `["" "viu?" "e agora?"]`)
	w.contains("the first", all.raw, `"view_once":true`)
}

func TestAPurgeDoesNotKeepOutAnotherSendersMessageWithItsID(t *testing.T) {
	w, c := withCast(t)
	w.deliver(sandbox.Message{ID: "SAME", Chat: choir, Sender: duda, Text: "senha jabuticabal"})
	c.settle()
	c.purgeWord("jabuticabal")
	w.ok(w.server.Redeliver("SAME"))
	w.deliver(sandbox.Message{ID: "SAME", Chat: choir, Sender: bia, Text: "senha nenhuma"})
	c.settle()
	w.equal("what is stored", fmt.Sprint(texts(c.call("find", `{"query": "senha"}`).Messages)), "[senha nenhuma]")
}

func TestKeepDeletedKeepsWhatIsRevokedThroughWamcp(t *testing.T) {
	w, c := sender(t)
	w.run("config", "set", "keep_deleted", "true")
	sent := c.perform(`{"selector": "Bruno", "text": "fica jabuticabal"}`)
	c.perform(`{"kind": "revoke", "message_id": %s}`, sent.MessageID)
	kept := c.reread(sent.MessageID).Message
	w.equal("the revoked message", fmt.Sprint(kept.Deleted, " ", kept.Text), "true fica jabuticabal")
}

func TestAMessageThatAKillLeftInTheKeyStoreGoesOnceItCannotComeAgain(t *testing.T) {
	w, c := sender(t)
	c.close()
	keys, err := sqlite.OpenForWriting(w.inProfile("keys.db"))
	w.ok(err)
	_, err = keys.Exec(`INSERT INTO whatsmeow_event_buffer (our_jid, ciphertext_hash, plaintext, server_timestamp, insert_timestamp)
		SELECT jid, zeroblob(32), CAST('senha jabuticabal' AS BLOB), unixepoch(), unixepoch() * 1000 - 1000 FROM whatsmeow_device`)
	w.ok(errors.Join(err, keys.Close()))
	w.serve("--offline").close()
	w.contains("while WhatsApp may send it again", w.tracesOf("jabuticabal"), "keys.db")
	w.serve()
	w.forgets("jabuticabal")
}
