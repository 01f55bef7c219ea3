package tests

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// followBrowser checks what the browser's command was given, and has a real browser follow it.
// The secret is the last part of the address that the file leads to, and page is where the browser ends.
func (w *world) followBrowser(browser *tab, address, page string) {
	w.Helper()
	given := w.browserNotes("arguments")[0]
	w.equal("the secret is in the command line", strings.Contains(given, filepath.Base(address)), false)
	path := strings.TrimPrefix(given, "file://")
	info, err := os.Stat(path)
	w.ok(err)
	w.equal("the file's mode", info.Mode(), fs.FileMode(0o600))
	w.equal("its folder, which a snap can read", filepath.Dir(path), w.inHome(""))
	w.equal("it is hidden", strings.HasPrefix(info.Name(), "."), false)
	browser.do("Page.navigate", `{"url": %s}`, given)
	browser.await(request(`location.href == %s`, page))
}

func (w *world) redirectFiles() int {
	w.Helper()
	files, err := filepath.Glob(w.inHome("wamcp-open-*"))
	w.ok(err)
	return len(files)
}

func TestTheApprovalPagesSecretIsInNoCommandLine(t *testing.T) {
	chromium := findChromium(t)
	w, _ := sender(t)
	leftByAKill := w.inHome("wamcp-open-1.html")
	w.ok(os.WriteFile(leftByAKill, nil, 0o600))
	w.ok(os.Chtimes(leftByAKill, time.Time{}, time.Now().Add(-time.Hour)))
	opened := w.withBrowser()
	c, phone := w.serve(), w.newPhone(chromium)
	action := c.prepare(strangerPhone, "Entregamos, sim")
	entrance := c.openPage(action, opened)
	w.followBrowser(phone, entrance, folderOf(entrance)+"approval?id="+action.ActionID)
	(&pageTab{tab: phone}).press("Permitir")
	phone.awaitWords("Permitido")
	w.equal("after Permitir", c.confirm(action).Status, "sent")
	c.close()
	w.equal("files left behind", w.redirectFiles(), 0)
}

func TestTheLinkPagesSecretIsInNoCommandLine(t *testing.T) {
	chromium := findChromium(t)
	w := newWorld(t, sandbox.Options{}, cast()...)
	opened := w.withBrowser()
	auth, phone := w.start("auth"), w.newPhone(chromium)
	w.eventually("the browser", func() bool { return len(opened()) > 0 })
	w.followBrowser(phone, opened()[0], folderOf(opened()[0])+"link")
	phone.await(`document.querySelector("#code").naturalWidth > 0`)
	phone.shows("Conectar dispositivo", "link-phone")
	w.ok((&pageTab{tab: phone}).scanCode())
	phone.awaitWords("WhatsApp conectado")
	w.equal("auth's exit status", auth.interrupt(), 0)
	phone.shows("WhatsApp conectado", "link-phone-linked")
	w.equal("files left behind", w.redirectFiles(), 0)
}

func TestARestartRemovesTheFileThatAKillLeft(t *testing.T) {
	w, _ := sender(t)
	opened := w.withBrowser()
	c := w.serve()
	c.openPage(c.prepare(strangerPhone, "Oi"), opened)
	c.kill()
	path := strings.TrimPrefix(w.browserNotes("arguments")[0], "file://")
	w.ok(os.Chtimes(path, time.Time{}, time.Now().Add(time.Second-2*time.Minute)))
	c = w.serve()
	w.eventually("the file to go", func() bool { return w.redirectFiles() == 0 })

	c.openPage(c.prepare(strangerPhone, "Olá"), opened)
	c.interrupt()
	w.equal("files left by an interrupt", w.redirectFiles(), 0)
}
