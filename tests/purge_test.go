package tests

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/domain/store/sqlite"
	"wamcp/domain/whatsapp/sandbox"
)

// filesWith lists the files under some folders of the profile that hold a text, in any case, or have it in their names.
func (w *world) filesWith(text string, folders ...string) string {
	w.Helper()
	var found []string
	for _, folder := range folders {
		w.ok(filepath.WalkDir(w.inProfile(folder), func(path string, entry fs.DirEntry, err error) error {
			var data []byte
			if err == nil && entry.Type().IsRegular() {
				data, err = os.ReadFile(path)
			}
			name := strings.TrimPrefix(path, w.inProfile())
			if bytes.Contains(bytes.ToLower(append(data, name...)), []byte(strings.ToLower(text))) {
				found = append(found, name)
			}
			if os.IsNotExist(err) { // a file that was being written
				return nil
			}
			return err
		}))
	}
	return strings.Join(found, " ")
}

// carryThrough approves a prepared action if it needs that, and confirms it.
func (c *client) carryThrough(action result) result {
	c.w.Helper()
	if action.NeedsApproval {
		c.w.approveAtTerminal(action, "sim\n")
	}
	done := c.confirm(action)
	if done.Status != "sent" {
		c.w.Fatalf("not sent: %s", done.raw)
	}
	done.ConfirmationPhrase = action.ConfirmationPhrase
	return done
}

func (c *client) perform(format string, args ...any) result {
	c.w.Helper()
	return c.carryThrough(c.call("send_message", format, args...))
}

func (w *world) hasExport(export result) bool {
	_, err := os.Stat(w.inProfile("exports", export.ExportID))
	return err == nil
}

// withoutContents makes an export look like one of a release that kept no list of them.
func (w *world) withoutContents(export result) result {
	w.Helper()
	w.ok(os.RemoveAll(w.inProfile("jobs", export.ExportID+".contents")))
	return export
}

func TestAPurgeDeletesTheExportsThatHoldItsMessages(t *testing.T) {
	w, c := shop(t,
		sandbox.Line{Message: sandbox.Message{Chat: brunoPhone, Time: ago(100 * time.Hour), Text: "antiga"}},
		sandbox.Line{Message: sandbox.Message{ID: "SECRET", Chat: brunoPhone, Time: ago(50 * time.Hour), Text: "a senha é jabuticaba"}},
		sandbox.Line{Message: sandbox.Message{Chat: brunoPhone, FromMe: true, Time: ago(20 * time.Minute), Text: "anotado", ReplyTo: "SECRET"}},
		sandbox.Line{Message: sandbox.Message{Chat: brunoPhone, Time: ago(10 * time.Minute), Text: "até mais"}})
	const ofBruno = `{"selector": "Bruno", "format": "txt", "backfill": false, `
	var going, staying []result
	for _, format := range exportFormats {
		going = append(going, c.export(`{"selector": "Bruno", "format": %s}`, format))
	}
	for _, age := range []func(result) result{func(export result) result { return export }, w.withoutContents} {
		going = append(going, age(c.export(ofBruno+`"include_media": true}`)), age(c.export(ofBruno+`"period": "últimas 3 horas"}`)))
		staying = append(staying, age(c.export(ofBruno+`"max_messages": 1}`)), age(c.export(`{"selector": "Ana Lima", "format": "txt"}`)),
			age(c.export(ofBruno+`"period": %s}`, "até "+ago(96*time.Hour).In(zone).Format(time.DateOnly))))
	}
	staying = append(staying, c.export(`{"selector": "Loja", "format": "txt"}`))
	w.deliver(sandbox.Message{Chat: shopGroup, Sender: brunoPhone, Time: ago(time.Minute), Text: "jabuticaba, que chegou depois"})
	c.settle()

	stale := c.call("send_message", `{"kind": "purge_local", "query": "jabuticaba"}`)
	going = append(going, c.export(`{"selector": "Loja", "format": "txt"}`))
	w.approveAtTerminal(stale, "sim\n")
	refusal := c.refuses("changed_since_preview", "send_message", confirmation, stale.ActionID, stale.ConfirmationPhrase)
	w.contains("the refusal", refusal.Message, going[len(going)-1].ExportID)
	w.equal("an export after the refusal", w.hasExport(going[0]), true)

	w.ok(os.Remove(w.inProfile("jobs", staying[1].JobID+".json")))
	purge := c.call("send_message", `{"kind": "purge_local", "query": "jabuticaba"}`)
	w.contains("the warnings", fmt.Sprint(purge.Warnings), "outside the profile")
	w.contains("the warning of an export with no record", fmt.Sprint(purge.Warnings), staying[1].ExportID)
	c.carryThrough(purge)
	for i, export := range slices.Concat(going, staying) {
		got := fmt.Sprint(strings.Contains(purge.Preview, export.ExportID), !w.hasExport(export))
		w.equal(fmt.Sprintf("export %d is named and gone", i), got, fmt.Sprint(i < len(going), i < len(going)))
	}
	w.equal("files with the word", w.filesWith("jabuticaba", "actions", "jobs", "exports"), "")
	job := c.call("jobs", `{"op": "get", "job_id": %s}`, going[0].JobID)
	w.equal("its job", fmt.Sprint(job.Status, len(job.Files)), "removed0")
	w.contains("the hint", job.Hint, "purge")
	_, err := c.session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "wamcp://exports/" + going[0].ExportID + "/" + filepath.Base(going[0].Files[0].Path)})
	w.contains("its resource", fmt.Sprint(err), "removed by a purge")
	w.equal("repeated", c.awaitJob(c.call("jobs", `{"op": "repeat", "job_id": %s}`, going[0].JobID)).Status, "done")
}

func TestOnlyAPurgeTouchesAnExportOfRevokedText(t *testing.T) {
	w, c := sender(t, sandbox.Line{Message: sandbox.Message{ID: "SECRET", Chat: brunoPhone, Time: ago(time.Minute), Text: "a senha é jabuticaba"}})
	export := c.export(`{"selector": "Bruno", "format": "txt"}`)
	w.deliver(sandbox.Message{Chat: brunoPhone, Revoke: "SECRET"})
	c.settle()
	c.perform(`{"kind": "clear_chat", "selector": "Bruno"}`)
	w.equal("the export stays", w.hasExport(export), true)
	c.perform(`{"kind": "purge_local", "selector": "Bruno"}`)
	w.equal("the export stays after a purge of the empty chat", w.hasExport(export), false)
}

func TestAPurgeClearsItsTextFromTheLedger(t *testing.T) {
	w, c := sender(t, sandbox.Line{Message: sandbox.Message{Chat: brunoPhone, Time: ago(time.Minute), Text: "a senha é jabuticaba"}})
	secret := c.idOf("jabuticaba")
	sent := c.perform(`{"selector": "Bruno", "text": "sim, jabuticaba"}`)
	reply := c.perform(`{"reply_to": %s, "text": "anotado"}`, secret)
	done := []result{
		sent, reply,
		c.perform(`{"kind": "edit", "message_id": %s, "text": "não, jabuticaba"}`, sent.MessageID),
		c.perform(`{"kind": "reaction", "message_id": %s, "text": "👍"}`, secret),
		c.perform(`{"kind": "forward", "message_id": %s, "selector": "Ana Lima"}`, secret),
	}
	other := c.perform(`{"selector": "Bruno", "text": "outro assunto"}`)
	waiting := []result{c.call("send_message", `{"reply_to": %s, "text": "já vi"}`, secret), c.prepare("Ana Lima", "é Jabuticaba?")}
	c.call("send_message", `{"op": "cancel", "action_id": %s}`, c.call("send_message", `{"kind": "purge_local", "query": "jabuticaba"}`).ActionID)

	done = append(done, c.perform(`{"kind": "purge_local", "query": "jabuticaba"}`))
	w.equal("files with the word", w.filesWith("jabuticaba", "actions"), "")
	frames := w.frames()
	for _, action := range done {
		again := c.confirm(action)
		w.equal("a replay", fmt.Sprint(again.Status, again.Replayed), "senttrue")
	}
	for _, action := range waiting {
		c.refuses("changed_since_preview", "send_message", confirmation, action.ActionID, action.ConfirmationPhrase)
	}
	w.equal("frames", w.frames(), frames)
	w.contains("the reply's own words", c.standing(reply).Preview, "anotado")
	w.equal("the reply's message", c.standing(reply).MessageID, reply.MessageID)
	w.equal("another action", c.standing(other).Preview, "outro assunto")
}

func TestARevokeClearsItsTextFromTheLedger(t *testing.T) {
	w, c := sender(t,
		sandbox.Line{Message: sandbox.Message{ID: "SECRET", Chat: brunoPhone, Time: ago(time.Minute), Text: "a senha é jabuticaba"}},
		sandbox.Line{Message: sandbox.Message{ID: "KEPT", Chat: brunoPhone, Time: ago(time.Minute), Text: "a outra é pitanga"}})
	c.perform(`{"reply_to": %s, "text": "anotado"}`, c.idOf("jabuticaba"))
	kept := c.perform(`{"reply_to": %s, "text": "também"}`, c.idOf("pitanga"))
	c.perform(`{"kind": "revoke", "message_id": %s}`, c.perform(`{"selector": "Bruno", "text": "carambola"}`).MessageID)
	w.equal("files with what the owner revoked", w.filesWith("carambola", "actions"), "")

	w.run("config", "set", "keep_deleted", "true")
	w.deliver(sandbox.Message{Chat: brunoPhone, Revoke: "KEPT"})
	c.settle()
	w.run("config", "set", "keep_deleted", "false")
	w.deliver(sandbox.Message{Chat: brunoPhone, Revoke: "SECRET"})
	w.eventually("the quote to go", func() bool { return w.filesWith("jabuticaba", "actions") == "" })
	w.contains("what keep_deleted kept", c.standing(kept).Preview, "pitanga")
}

func TestAnInterruptedPurgeIsFinishedByTheNextServer(t *testing.T) {
	w, c := sender(t, sandbox.Line{Message: sandbox.Message{Chat: brunoPhone, Time: ago(time.Minute), Text: "a senha é jabuticaba"}})
	c.perform(`{"reply_to": %s, "text": "anotado"}`, c.idOf("jabuticaba"))
	export := c.export(`{"selector": "Bruno", "format": "txt"}`)
	purge := c.call("send_message", `{"kind": "purge_local", "query": "jabuticaba"}`)
	w.approveAtTerminal(purge, "sim\n")

	c.close()
	db, err := sqlite.OpenForWriting(w.inProfile("archive.db"))
	w.ok(err)
	defer db.Close()
	_, err = db.Exec(`CREATE TRIGGER stall BEFORE DELETE ON messages BEGIN
		SELECT (WITH RECURSIVE endless (n) AS (VALUES (1) UNION ALL SELECT n FROM endless) SELECT count(*) FROM endless); END`)
	w.ok(err)
	confirming := w.start("call", "--offline", "whatsapp_send_message", request(confirmation, purge.ActionID, purge.ConfirmationPhrase))
	w.eventually("the purge to begin", func() bool { return !w.hasExport(export) })
	confirming.kill()
	_, err = db.Exec(`DROP TRIGGER stall`)
	w.ok(err)

	c = w.serve("--offline")
	w.eventually("the purge to end", func() bool { return c.standing(purge).Status == "sent" })
	w.equal("the chat", c.chatTexts("Bruno"), "[Oi, Bruno anotado]")
	w.equal("files with the word", w.filesWith("jabuticaba", "actions", "jobs", "exports"), "")
}
