package tests

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// serveWithPage starts a server whose assistant opens the page, and goes in.
func (w *world) serveWithPage() (*client, *visitor) {
	w.Helper()
	opened := w.withBrowser()
	c := w.serve()
	c.call("settings", `{"op": "open"}`)
	w.eventually("the browser", func() bool { return len(opened()) > 0 })
	return c, w.enter(opened()[0])
}

// stallUpload sends the start of a file, and no more.
func (v *visitor) stallUpload() {
	v.w.Helper()
	folder, err := url.Parse(v.folder)
	v.w.ok(err)
	conn, err := net.Dial("tcp", folder.Host)
	v.w.ok(err)
	v.w.Cleanup(func() { conn.Close() })
	contentType, body := v.w.formOfFiles("stalled.txt", strings.Repeat(eitherOrderChat, 100))
	_, err = fmt.Fprintf(conn, "POST %s%s HTTP/1.1\r\nHost: %s\r\nOrigin: http://%[3]s\r\nCookie: %s\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n%s",
		folder.Path, v.importAddress(), folder.Host, v.client.Jar.Cookies(folder)[0], contentType, len(body), body[:len(body)/2])
	v.w.ok(err)
}

func TestAServerEndsWhateverItsPageHasUnderWay(t *testing.T) {
	w := behindASilentPhone(t)
	c, v := w.serveWithPage()
	c.settle()
	w.fault(sandbox.ExpireMedia, 0)
	export, _ := v.startExport("chat", v.pickedChat("marcos"), "format", "txt")
	v.awaitText(export.name, "Esperando o seu celular")
	v.get("chat-picture?id=" + chatsFiles(v.chatsNamed(sandbox.AnaLimaName))[0])
	v.dropFile("unanswered.txt", eitherOrderChat)
	v.stallUpload()
	w.eventually("both files", func() bool { return len(w.keptUploads()) == 2 })
	v.get("computer")
	v.postRun("computer-backup", "folder", "", "files", "on")

	c.close()
	w.equal("the log", c.stderr.String(), "")
	w.equal("files left to import", len(w.keptUploads()), 0)
	drafts, _ := filepath.Glob(w.inHome("wamcp-backups/*.partial")) // the pattern is sound
	w.equal("drafts of a backup", len(drafts), 0)
}

func TestThePageUnlinksAndLinksDuringASendOfAnyProcess(t *testing.T) {
	w, first := sender(t)
	first.close()
	own, v := w.serveWithPage()
	own.settle()
	for i, c := range []*client{own, w.serve()} {
		w.fault(sandbox.DropAck, 1)
		frames := w.frames()
		action := c.prepare("Ana Lima", fmt.Sprint("durante ", i))
		answer := c.confirmAside(t.Context(), action)
		w.eventually("the frame", func() bool { return w.frames() > frames })
		v.get("approval?id=" + action.ActionID)
		w.equal("the page takes the send for abandoned", w.recorded(action), "dispatching")

		v.get("computer")
		w.contains("unlinking", v.postUnlink(), "foi desconectado")
		w.nextSecond()
		v.linkByQR()
		answer()
		c.settle()
		w.equal("frames of the send", w.frames()-frames, 1)
		w.equal("a later send", c.confirm(c.prepare("Bruno Dias", fmt.Sprint("depois ", i))).Status, "sent")
	}
}

func TestThePageShowsNothingOfAMessageThatHasGone(t *testing.T) {
	w, c := sender(t)
	const ana = sandbox.AnaLimaPhone
	edited := w.deliver(sandbox.Message{Chat: ana, Text: "segredo antigo"})
	w.deliver(sandbox.Message{Chat: ana, Edit: edited, Text: "segredo novo"})
	w.deliver(sandbox.Message{Chat: ana, ReplyTo: edited, Text: "resposta"})
	w.deliver(sandbox.Message{Chat: ana, Text: "segredo", ViewOnce: true, Media: &sandbox.Media{Kind: sandbox.Image, Data: []byte("segredo")}})
	file := w.deliver(sandbox.Message{Chat: ana, Text: "segredo", Media: &sandbox.Media{Kind: sandbox.Document, Mime: "text/plain", Data: []byte("segredo")}})
	c.settle()
	v := w.visitPage()
	chat := v.chatsNamed("Ana Lima")
	w.contains("the earlier wording", chat.text(), "segredo antigo")
	w.equal("the file", v.get("chat-file?id="+chatsFiles(chat)[0]).html, "segredo")

	w.deliver(sandbox.Message{Chat: ana, Revoke: edited})
	w.deliver(sandbox.Message{Chat: ana, Revoke: file})
	c.settle()
	screens := []string{chat.name, "chats", "chats?view=waiting&all=1", "chats?q=resposta", "chats?q=antigo"}
	for _, id := range regexp.MustCompile(`m_\w{12}`).FindAllString(chat.html, -1) {
		screens = append(screens, "chat-file?id="+id)
	}
	for _, name := range screens {
		w.chatsLacks(name, v.get(name).html, "segredo")
	}
}

func TestReadingABackupOnThePageChangesNothingInIt(t *testing.T) {
	w, c := sender(t)
	export := c.export(`{"selector": "Ana Lima", "backfill": false}`)
	action := c.prepare("Ana Lima", "oi")
	c.close()
	w.use(filepath.Dir(filepath.Dir(w.backUp())))
	before := w.fingerprints()
	p, entrance := w.openWamcp()
	v := w.enter(entrance)
	v.chatsNamed("Ana Lima")
	for _, name := range []string{
		"home-now", "home-checks", "approvals", "approval?id=" + action.ActionID, "chats?q=oi", "exports", "exports-zip?id=" + export.JobID, "import", "rules", "computer",
	} {
		w.equal(name, v.get(name).status, 200)
	}
	v.startLinking()
	w.contains("linking", v.awaitText("link", "não pode ser conectada aqui").text(), "restaure")
	p.interrupt()
	w.equal("its files", fmt.Sprint(w.fingerprints()), fmt.Sprint(before))
}

func TestARestoredBackupGoesOnWithItsUnfinishedJobs(t *testing.T) {
	w := behindASilentPhone(t)
	w.run("config", "set", "approval", "phrase")
	c, v := w.serveWithPage()
	made := c.export(`{"selector": "Ana Lima", "format": "csv", "backfill": false}`)
	c.call("jobs", `{"op": "repeat", "job_id": %s, "every": "week", "at": %s}`, made.JobID, time.Now().In(zone).AddDate(0, 0, 3).Format("2006-01-02T15:04"))
	export, job := v.startExport("chat", v.pickedChat("marcos"), "format", "txt")
	v.awaitText(export.name, "Esperando o seu celular")
	backup := w.backUp()
	c.close()
	w.restore(backup)
	marks, err := filepath.Glob(w.inProfile("jobs", "j_*.lock"))
	w.ok(err)
	w.equal("marks of unfinished jobs in the backup", len(marks), 2)
	for _, mark := range marks { // a released wamcp's backup has none
		w.ok(os.Remove(mark))
	}

	w.start("open", "--offline")
	w.eventually("another tab", func() bool { return len(w.browserNotes("opened")) > 1 })
	v = w.enter(w.browserNotes("opened")[1])
	list := v.get("exports").text()
	w.contains("the schedule", list, "Toda semana")
	w.contains("the export", list, "Interrompida")

	w.ok(os.Remove(w.inProfile("jobs", job+".lock")))
	w.contains("in a backup that kept no mark of it", v.get("exports").text(), "Interrompida")
	v.awaitText(v.post("exports-resume", "id", job).name, "está pronta")
}

func TestOnlyADamagedArchiveIsSetAside(t *testing.T) {
	w, c := sender(t)
	export := c.export(`{"selector": "Ana Lima", "backfill": false}`)
	c.close()
	w.tamper("archive.db", `PRAGMA user_version = 999`)
	v := w.visitPage()
	w.chatsLacks("the findings on a newer format", v.get("home-checks").html, "home-repair")
	w.contains("a repair of it", v.post("home-repair", "kind", "archive").text(), "nada foi alterado")

	w.ok(os.WriteFile(w.inProfile("archive.db"), []byte(strings.Repeat("damaged ", 1000)), 0o600))
	v.get("")
	w.contains("what the new archive does not know", v.post("home-repair", "kind", "archive").text(), "escolha-as de novo")
	w.enter(w.awaitRescue()).awaitText("home-now", "Conectado ao WhatsApp")
	_, err := os.Stat(w.inProfile("exports", export.ExportID))
	w.ok(err)
}
