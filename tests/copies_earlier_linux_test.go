package tests

import (
	"maps"
	"os"
	"regexp"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// unstamp leaves the archive and an action as a release before stamps did.
func (w *world) unstamp(action result) {
	w.Helper()
	record := w.inProfile("actions", action.ActionID+".json")
	w.ok(os.WriteFile(record, regexp.MustCompile(`"stamp": ".*",`).ReplaceAll([]byte(w.textOf(record)), nil), 0o600))
	w.tamper("archive.db", `DELETE FROM meta WHERE name = 'stamp'`)
	w.ok(os.RemoveAll(w.inProfile("stamps")))
}

func TestACopyFromBeforeStampsSendsNothingAndAdmitsItsGap(t *testing.T) {
	t.Parallel()
	for name, putBack := range map[string]string{
		"by renaming the copy": `rm -r "$P"; mv "$C" "$P"`,
		"without its times":    `sleep 2; rm -r "$P"; cp -r "$C" "$P"`,
	} {
		t.Run(name, func(t *testing.T) {
			w, c := sender(t)
			action := c.prepare("Ana Lima", "uma vez")
			c.close()
			w.unstamp(action)
			w.shell(`sleep 0.02; cp -a "$P" "$C"`) // files' times move in ticks
			c = w.serve()
			c.settle()
			w.equal("in the original", c.confirm(action).Status, "sent")
			w.nextSecond()
			missed := time.Now()
			w.deliver(sandbox.Message{Chat: brunoPhone, Text: "só o original recebeu"})
			c.settle()
			c.close()
			w.shell(putBack)

			c = w.serve()
			c.settle()
			w.equal("what was open", c.confirm(action).Status, "delivery_unconfirmed")
			w.equal("frames", w.frames(), 1)
			w.equal("a read", c.brunoSince(missed), "[] complete: false")
		})
	}
}

// useEarlierBackup points later processes at a backup as release 3 took it, with a retention that all its messages are past.
func (w *world) useEarlierBackup(dataDir string) {
	w.Helper()
	w.use(dataDir)
	w.ok(os.CopyFS(w.dataDir, os.DirFS(releases+"/3/data")))
	w.shell(`rm "$P"/*.lock`)
	w.tamper("archive.db", `UPDATE links SET queued_at = NULL`)
	w.writeSettings(`{"version": 1, "values": {"retention_days": "1"}}`)
}

func TestABackupOfAnEarlierReleaseStaysFitForIt(t *testing.T) {
	w := fromRelease(t, releases+"/3")
	messages := w.stored()
	w.useEarlierBackup(w.inHome("wamcp-default-20260310-090000"))
	w.readsWhole(messages)
	w.run("config", "set", "retention_days", "0")
	w.contains("an import", w.try("import", w.saveExport("Conversa do WhatsApp com Nova.txt", []byte(exportedChat))).stderr, "can only be read")

	w.useEarlierBackup(w.inHome("renamed"))
	before := w.fingerprints()
	c := w.serve()
	w.equal("under another name", c.call("status", `{}`).Archive.Messages, messages)
	c.close()
	after := w.fingerprints()
	delete(after, w.inProfile("backup.json"))
	w.equal("it gains only a marker", maps.Equal(before, after), true)

	w.ok(os.MkdirAll(w.inHome("share"), 0o700))
	w.ok(os.Rename(w.dataDir, w.inHome("share/wamcp")))
	w.env = append(w.env, "XDG_DATA_HOME="+w.inHome("share"))
	w.use(w.inHome("share/wamcp"))
	w.equal("restored, it is subject to retention", w.serve().call("status", `{}`).Archive.Messages < messages, true)

	w.useEarlierBackup(w.inHome("on a disc"))
	w.makeReadOnly(t)
	w.equal("on a read-only disk", w.stored(), messages)
	w.run("export", "Marcos", "-o", w.inHome("marcos.txt"))
}
