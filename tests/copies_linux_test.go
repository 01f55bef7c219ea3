package tests

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"wamcp/domain/store/sqlite"
	"wamcp/domain/whatsapp/sandbox"
)

// shell runs a script in which $P is the profile and $C a place for a copy of it.
func (w *world) shell(script string) {
	w.Helper()
	cmd := exec.CommandContext(w.Context(), "sh", "-ec", script)
	cmd.Env = append(os.Environ(), "P="+w.inProfile(), "C="+w.inHome("copy"))
	if out, err := cmd.CombinedOutput(); err != nil {
		w.Fatalf("%s: %v: %s", script, err, out)
	}
}

func (c *client) brunoSince(moment time.Time) string {
	c.w.Helper()
	read := c.call("get_messages", `{"selector": "Bruno Dias", "period": %s}`, "desde "+moment.Format(time.RFC3339))
	return fmt.Sprint(texts(read.Messages), " complete: ", read.Coverage.Complete)
}

func TestAnOlderCopySendsNothingAndAdmitsItsGap(t *testing.T) {
	t.Parallel()
	const archive = `rm -f "$P"/archive.db-*; `
	for name, putBack := range map[string]string{
		"into a new folder":        `mv "$P" "$P.old"; cp -a "$C" "$P"`,
		"by renaming the copy":     `rm -r "$P"; mv "$C" "$P"`,
		"without its times":        `rm -r "$P"; cp -r "$C" "$P"`,
		"over the files":           archive + `rm -f "$P"/keys.db-* "$P"/actions/*.claim; cp -a "$C"/. "$P"`,
		"from tar, over the files": archive + `rm -f "$P"/keys.db-* "$P"/actions/*.claim; tar -C "$C" -c . | tar -C "$P" -x`,
		"only archive and ledger":  archive + `cp -p "$C"/archive.db "$P"; rm "$P"/actions/*.claim; cp -p "$C"/actions/*.json "$P"/actions`,
	} {
		t.Run(name, func(t *testing.T) {
			w, c := sender(t)
			confirmed, forgotten := c.prepare("Ana Lima", "uma vez"), c.prepare("Ana Lima", "nunca")
			c.close()
			w.shell(`cp -a "$P" "$C"`)
			c = w.serve()
			c.settle()
			w.equal("in the original", c.confirm(confirmed).Status, "sent")
			w.nextSecond()
			missed := time.Now()
			w.deliver(sandbox.Message{Chat: brunoPhone, Text: "só o original recebeu"})
			c.settle()
			c.kill()
			w.shell(putBack)

			offline := w.serve("--offline")
			w.equal("every chat counts as read", offline.prepare("Bruno Dias", "de novo").NeedsApproval, true)
			w.equal("an offline read", offline.brunoSince(missed), "[] complete: false")
			c = w.serve()
			c.settle()
			for _, action := range []result{confirmed, forgotten} {
				again := c.confirm(action)
				w.equal("what was open", again.Status, "delivery_unconfirmed")
				w.contains("why", again.raw, "may have gone out")
			}
			w.equal("frames", w.frames(), 1)
			w.equal("a read", c.brunoSince(missed), "[] complete: false")
			w.equal("the doctor", w.diagnosis("copy").Status, "warn")
		})
	}
}

func TestAnArchiveCopiedWhileInUseAdmitsItsGapUntilHistoryFillsIt(t *testing.T) {
	w, c := sender(t)
	db, err := sqlite.OpenForWriting(w.inProfile("archive.db"))
	w.ok(err)
	_, err = db.ExecContext(w.Context(), `VACUUM INTO ?`, w.inHome("copy"))
	w.ok(err)
	w.ok(db.Close())
	w.nextSecond()
	missed := time.Now()
	w.deliver(sandbox.Message{Chat: brunoPhone, Text: "perdida"})
	c.settle()
	c.kill()
	w.shell(`rm "$P"/archive.db-*; cat "$C" > "$P"/archive.db`)

	c = w.serve()
	c.settle()
	w.equal("a read", c.brunoSince(missed), "[] complete: false")
	w.nextSecond()
	w.nextSecond()
	w.deliver(sandbox.Message{Chat: brunoPhone, Text: "nova"})
	c.settle()
	c.exported(`{"selector": "Bruno Dias"}`)
	w.equal("after asking the phone", c.brunoSince(missed), "[nova perdida] complete: true")
}

func TestAnOlderLedgerAloneSendsNothing(t *testing.T) {
	t.Parallel()
	for name, copying := range map[string]string{"as a copy": "cp -a", "as hard links": "cp -al"} {
		t.Run(name, func(t *testing.T) {
			w, c := sender(t)
			sent, cancelled := c.prepare("Ana Lima", "uma vez"), c.prepare("Ana Lima", "nunca")
			w.shell(copying + ` "$P"/actions "$C"`)
			w.equal("in the original", c.confirm(sent).Status, "sent")
			w.run("actions", "cancel", cancelled.ActionID)
			w.shell(`mv "$P"/actions "$C.old"; mv -T "$C" "$P"/actions`)
			w.equal("what the archive shows as sent", c.confirm(sent).Status, "sent")
			w.equal("what was cancelled", c.confirm(cancelled).Status, "delivery_unconfirmed")
			w.equal("frames", w.frames(), 1)
		})
	}
}

func TestOrdinaryLifeIsNotTakenForARestore(t *testing.T) {
	w, c := sender(t)
	w.nextSecond()
	since := time.Now()
	action, earlier := c.prepare("Ana Lima", "ainda vale"), c.prepare("Ana Lima", "de antes")
	c.close()
	w.unstamp(earlier)

	first, second := w.serve(), w.serve()
	first.settle()
	for i := range 20 {
		w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: fmt.Sprint(i)})
		if i%5 == 0 {
			w.run("config", "get")
		}
	}
	w.backUp()
	first.kill()
	second.settle()
	second.kill()
	w.shell(`cp -a "$P" "$C"`)
	w.deliver(sandbox.Message{Chat: brunoPhone, Text: "na fila"})
	moved := w.inHome("moved")
	w.ok(os.Rename(w.dataDir, moved))
	w.use(moved)

	c = w.serve()
	c.settle()
	w.equal("an open action", c.confirm(action).Status, "sent")
	w.equal("one of an earlier release", c.confirm(earlier).Status, "sent")
	w.equal("a read", c.brunoSince(since), "[na fila] complete: true")
	w.equal("the doctor", w.findings()["copy"], finding{})
}

func TestAnotherAccountsArchiveIsRefused(t *testing.T) {
	const otherPhone = "5521911112222"
	w, c := sender(t)
	action := c.prepare("Ana Lima", "da primeira conta")
	w.deliver(sandbox.Message{Chat: strangerPhone, Text: "temporária", Expiration: time.Hour})
	c.settle()
	c.close()
	w.tamper("archive.db", `UPDATE timers SET ends = ends - 7200`)
	w.importFile(w.saveExport("Conversa do WhatsApp com Lúcia Prado.txt", []byte(exportedChat)))
	messages := w.stored()
	w.shell(`mv "$P" "$C"`)
	w.startWhatsApp(sandbox.Options{Phone: otherPhone})
	w.link().close()
	w.shell(`cp "$P"/archive.db "$C"/own.db; cp "$C"/archive.db "$P"; mv "$C"/actions/* "$P"/actions`)
	w.deliver(sandbox.Message{Chat: brunoPhone, Text: "para a segunda conta"})
	logins := w.server.Status().Counters["logins"]
	w.run("config", "set", "retention_days", "10", "--yes")

	c = w.serve()
	w.contains("the hint", w.awaitState(c, "offline other_account").Hint, "another account")
	w.equal("sent", c.try("send_message", confirmation, action.ActionID, action.ConfirmationPhrase).Status == "sent", false)
	w.equal("what the archive holds", c.chatTexts("Bruno Dias"), "[Oi, Bruno]")
	c.close()
	refusal := "holds the archive of +" + sandbox.OwnerPhone + ", so +" + otherPhone
	link := w.diagnosis("link")
	w.contains("the doctor", link.Status+link.Detail, "failthis profile "+refusal)
	w.contains("auth", w.try("auth", "--no-open").stderr, refusal)
	w.contains("sync", w.try("sync").stderr, refusal)
	w.equal("logins", w.server.Status().Counters["logins"], logins)
	w.equal("frames", w.frames(), 0)
	w.equal("messages, which retention must spare", w.stored(), messages)
	w.equal("one whose timer has ended", w.storedCount("temporária"), 1)

	w.shell(`cp "$C"/own.db "$P"/archive.db`)
	c = w.serve()
	c.settle()
	w.equal("with its own archive", c.chatTexts("+"+brunoPhone), "[para a segunda conta]")
}

func TestNothingIsAcknowledgedIntoARemovedArchive(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"the archive":     `rm "$P"/archive.db*`,
		"its log":         `rm "$P"/archive.db-wal`,
		"the data folder": `until rm -rf "$P"; do :; done`, // the server may write a file meanwhile
		"replaced":        `cp "$P"/archive.db "$C"; mv "$C" "$P"/archive.db`,
		"overwritten":     `head -c 1024 "$P"/archive.db > "$C"; cp "$C" "$P"/archive.db`,
	} {
		t.Run(name, func(t *testing.T) {
			w, c := sender(t)
			w.shell(script)
			w.deliver(sandbox.Message{Chat: brunoPhone, Text: "não pode se perder"})
			w.eventually("storage_failed", func() bool { return strings.Contains(c.try("status", `{}`).raw, "storage_failed") })
			w.eventually("the connection to end", func() bool { return !w.server.Status().Online })
			w.equal("the message waits at WhatsApp", w.server.Status().Unacked > 0, true)
			if name == "the data folder" {
				time.Sleep(1100 * time.Millisecond) // a round of the jobs
				w.equal("the log repeats itself", strings.Contains(c.stderr.String(), "the jobs could not be listed"), false)
			}
		})
	}
}

func TestDoctorOnDamagedKeys(t *testing.T) {
	w, c := sender(t)
	c.close()
	keys := w.textOf(w.inProfile("keys.db"))
	for name, damaged := range map[string]string{
		"empty": "", "cut short": keys[:len(keys)/2], "overwritten": strings.Repeat("not a database ", 500),
	} {
		w.ok(os.WriteFile(w.inProfile("keys.db"), []byte(damaged), 0o600))
		link := w.diagnosis("link")
		w.equal(name, link.Status, "fail")
		w.contains(name, link.Fix, "logout")
	}
	w.ok(os.WriteFile(w.inProfile("keys.db"), []byte(strings.Repeat("not a database ", 500)), 0o600))
	w.contains("auth", w.try("auth", "--no-open").stderr, "auth --reset")
	w.pair("--reset")
	w.equal("after the fix", w.diagnosis("link").Status, "ok")
}
