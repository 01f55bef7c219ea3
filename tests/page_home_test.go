package tests

import (
	"html"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

// homeChecksAgain is the address at which a part with findings asks whether they still hold.
func homeChecksAgain(part screen) string {
	return html.UnescapeString(regexp.MustCompile(`home-checks\?[^"]*`).FindString(part.html))
}

func TestHomeFollowsTheConnectionAndTheArchive(t *testing.T) {
	w, c := sender(t)
	v := w.visitPage()
	w.equal("the first screen", v.last.name, "")
	for _, part := range []string{"Número: +55 11 90000-0000", "Conversas 3", "as verificações", "A mais antiga", "Nada espera a sua aprovação"} {
		w.contains("Home", v.last.text(), part)
	}
	w.contains("the way to who waits", v.last.html, `href="chats?view=waiting"`)
	v.awaitText("home-now", "Conectado ao WhatsApp")
	w.contains("before the phone is asked", v.get("home-now").text(), "Podem faltar mensagens dos últimos 30 dias")
	for _, chat := range []string{"Ana Lima", "Bruno Dias", strangerPhone} {
		c.export(`{"selector": %s}`, chat)
	}
	v.awaitText("home-now", "não falta nenhuma mensagem dos últimos 30 dias")

	action := c.prepare(strangerPhone, "<script>alert(1)</script>")
	now := v.get("home-now")
	w.contains("what awaits approval", now.html, "approval?id="+action.ActionID)
	w.equal("a request runs as a script", strings.Contains(now.html, "<script>"), false)

	again := homeChecksAgain(v.get("home-checks"))
	w.equal("the findings, while nothing changes", v.get(again).status, http.StatusNotModified)
	w.fault(sandbox.Logout, 0)
	w.contains("the way on", v.awaitText("home-now", "Este computador foi desconectado").html, `href="link"`)
	w.equal("the findings, after that", v.get(again).status, http.StatusOK)
}

func TestHomeSaysThatHistoryIsMissing(t *testing.T) {
	w, c := sender(t)
	c.close()
	w.run("config", "set", "language", "en")
	w.run("config", "set", "read_allow", "Ana Lima")
	v := w.visitPage("--offline")
	for _, part := range []string{"No connection to WhatsApp", "Chats 1 ", "Only the chats that your rules"} {
		w.contains("Home", v.get("home-now").text(), part)
	}
	for state, words := range map[string]string{"pending": "has not all arrived", "lost": "could not be downloaded"} {
		w.tamper("archive.db", `UPDATE history_blobs SET state = '`+state+`'`)
		now := v.get("home-now").text()
		w.contains(state, now, words)
		w.contains(state, now, "Messages of the last 30 days may be missing")
	}
}

func TestHomeWithoutAnAccount(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	v := w.visitPage()
	w.equal("with nothing at all", v.get("").name, "welcome")
	w.importFile(w.saveExport("Conversa do WhatsApp com Lúcia Prado.txt", []byte(exportedChat)))
	w.equal("with an imported chat", v.get("").name, "")
	now := v.get("home-now").text()
	w.contains("the connection", now, "Nenhum WhatsApp conectado")
	w.contains("the archive", now, "Tudo aqui veio de arquivos importados")
	w.equal("it claims a sync", strings.Contains(now, "Última atualização") || strings.Contains(now, "não falta"), false)
}

func TestHomeMakesARepairOnlyWhileItIsNeeded(t *testing.T) {
	w, _ := sender(t)
	w.run("config", "set", "approval", "always")
	v := w.visitPage()
	again := homeChecksAgain(v.get("home-checks"))

	w.writeSettings("{")
	w.contains("Home", v.get("").text(), "não consegue ler os dados")
	w.contains("the findings", v.get(again).text(), "Consertar as configurações")
	w.contains("after the repair", v.post("home-repair", "kind", "settings").text(), "As configurações voltaram")
	w.contains("the rule", w.run("config", "get", "approval"), "always")
	w.contains("from another tab", v.post("home-repair", "kind", "settings").text(), "já não precisava de conserto")

	w.ok(os.Chmod(w.inProfile("settings.json"), 0o644))
	w.contains("the findings", v.get("home-checks").text(), "Proteger os arquivos")
	v.post("home-repair", "kind", "permissions")
	w.equal("permissions after the repair", w.findings()["permissions"].Status, "ok")

	for _, fields := range [][]string{{"kind", "archive"}, {"kind", "client", "client", "claude-desktop"}, {"kind", "link"}, {"kind", ""}} {
		w.contains(fields[1], v.post("home-repair", fields...).text(), "nada foi alterado")
	}
}

func TestHomeRegistersAnAssistantAgainButNeverOnTheInventedAccount(t *testing.T) {
	w, _ := sender(t)
	w.run("--data-dir", filepath.Join(w.TempDir(), "elsewhere"), "setup", "codex", "--write")
	opened := w.withBrowser()
	w.start("open", "--sandbox")
	w.eventually("the browser", func() bool { return len(opened()) > 0 })
	invented := w.enter(opened()[0])
	w.equal("the invented account offers it", strings.Contains(invented.get("home-checks").text(), "Adicionar de novo"), false)
	w.contains("the form, all the same", invented.post("home-repair", "kind", "client", "client", "codex").text(), "nada foi alterado")

	v := w.visitPage()
	w.contains("the findings", v.get("home-checks").text(), "Adicionar de novo")
	w.contains("after the repair", v.post("home-repair", "kind", "client", "client", "codex").text(), "adicionado de novo")
	w.contains("doctor", w.findings()["clients"].Detail, "registered in")
}

// awaitRescue follows the browser from the page of a profile that would not open to the real one.
func (w *world) awaitRescue() (entrance string) {
	w.Helper()
	w.eventually("the real page", func() bool { return len(w.browserNotes("opened")) == 2 })
	return w.browserNotes("opened")[1]
}

func TestOpenRescuesAProfileWithDamagedSettings(t *testing.T) {
	w, c := sender(t)
	c.close()
	w.writeSettings("{")
	v := w.visitPage()
	w.contains("the page", v.last.text(), "não consegue abrir os dados")
	w.equal("another screen", v.get("chats").status, http.StatusNotFound)
	w.contains("the findings", v.get("home-checks").text(), "Consertar as configurações")
	w.contains("checking again", v.post("home-check").text(), "ainda não consegue")
	w.contains("after the repair", v.post("home-repair", "kind", "settings").text(), "abrindo em outra aba")
	w.enter(w.awaitRescue()).awaitText("home-now", "Conectado ao WhatsApp")
	w.contains("the old address", v.get("").text(), "não é mais usado")
	w.contains("a second form", v.post("home-check").text(), "não é mais usado")
}

func TestOpenLeavesANewerFormatAlone(t *testing.T) {
	w, c := sender(t)
	c.close()
	w.fromTheFuture("settings.json")
	before := w.textOf(w.inProfile("settings.json"))
	p, entrance := w.openWamcp()
	v := w.enter(entrance)
	findings := v.get("home-checks")
	w.contains("the findings", findings.text(), "Configurações Problema")
	w.equal("a repair is offered", strings.Contains(findings.html, "home-repair"), false)
	v.post("home-repair", "kind", "settings")
	w.equal("the settings", w.textOf(w.inProfile("settings.json")), before)
	w.equal("the exit status on giving up", p.interrupt() != 0, true)
}

func TestHomeAndTheRescueInABrowser(t *testing.T) {
	chromium := findChromium(t)
	w, c := linked(t)
	home, entrance := w.openWamcp()
	b := w.enterInBrowser(chromium, entrance)
	b.sees("Conectado ao WhatsApp")
	b.inspect("home")
	w.run("config", "set", "approval", "always")
	c.prepare("Ana Lima", "O bolo fica pronto às 15h.")
	b.sees("Ver e responder")
	w.fault(sandbox.Logout, 0)
	b.sees("Este computador foi desconectado")
	b.press("O que está em ordem")
	b.inspect("home-unlinked")
	w.writeSettings("{")
	b.sees("Consertar as configurações")
	b.inspect("home-damaged")
	b.press("Consertar as configurações")
	b.sees("As configurações voltaram")

	c.close()
	home.interrupt()
	const garbage = "This is no database, though it is long enough to have the header of one, which takes a hundred bytes or so."
	w.ok(os.WriteFile(w.inProfile("archive.db"), []byte(garbage), 0o600))
	_, entrance = w.openWamcp()
	b.do("Page.navigate", `{"url": %s}`, entrance)
	b.press("Começar um histórico novo")
	b.inspect("home-rescue")
	b.press("Pôr de lado e recomeçar")
	b.sees("abrindo em outra aba")
	b.inspect("home-rescued")
	aside, err := filepath.Glob(w.inProfile("archive.db-*.damaged"))
	w.ok(err)
	w.equal("what was set aside", w.textOf(aside[0]), garbage)
	w.equal("the real page starts at", w.enter(w.awaitRescue()).last.name, "welcome")
}
