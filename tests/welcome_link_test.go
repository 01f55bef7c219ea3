package tests

import (
	"html"
	"os"
	"regexp"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

// welcomeField is the value of a field on a screen.
func welcomeField(s screen, name string) string {
	return welcomeFind(s, `name="`+name+`" value="([^"]*)"`)
}

func welcomeFind(s screen, pattern string) string {
	if found := regexp.MustCompile(pattern).FindStringSubmatch(s.html); found != nil {
		return html.UnescapeString(found[1])
	}
	return ""
}

// startLinking presses a button of the link screen as it stands now.
func (v *visitor) startLinking(fields ...string) screen {
	v.w.Helper()
	return v.post("link-start", append(fields, "replaces", welcomeField(v.get("link"), "replaces"))...)
}

func (v *visitor) linkByQR() {
	v.w.Helper()
	v.startLinking()
	v.w.ok(v.scanCode())
	v.awaitText("link", "O seu WhatsApp está conectado")
	v.awaitText("link-health", "Funcionando")
}

func TestLinkingOnTheAssistantsPageNeedsNoRestart(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, invented()...)
	opened := w.withBrowser()
	c := w.serve()
	c.call("settings", `{"op": "open"}`)
	w.eventually("the browser", func() bool { return len(opened()) > 0 })
	v := w.enter(opened()[0])

	w.contains("the link screen, come to directly", v.get("link").text(), "pode banir o seu número")
	w.equal("a code before the button", v.get("link-code.png").status, 404)
	w.contains("the history with no account", v.get("welcome-progress").text(), "Nada está chegando")
	w.contains("the ending with no chats", v.get("welcome-done?first=1").text(), "Ainda faltam as suas conversas")
	for _, typed := range []string{" ", "9000", "<script>"} {
		refused := v.startLinking("phone", typed)
		w.equal("the number "+typed, refused.status, 422)
		w.equal("the refusal names a flag", strings.Contains(refused.text(), "--phone"), false)
	}

	v.startLinking("phone", "11 90000 0000")
	w.ok(w.server.PairCode(welcomeFind(v.awaitText("link", "Digite este código"), `id="typed"[^>]*>([^<]*)`)))
	v.awaitText("welcome-progress", "O que o celular mandou já está aqui")
	w.equal("where the attempt leads", v.get("link-attempt?first=1").name, "welcome-history?first=1")
	w.awaitState(c, "connected")
	w.equal("the tools have messages", len(c.call("get_messages", `{"selector": "Ana Lima"}`).Messages) > 5, true)
	w.contains("the ending", v.get("welcome-done").text(), "meus grupos")
}

func TestTabsShareOneAttemptAndUndoNoLink(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, cast()...)
	v := w.visitPage()
	before := v.get("link")
	stale := *v
	first := welcomeField(v.startLinking(), "attempt")
	second := stale.post("link-start", "replaces", "")
	w.contains("the second tab", second.text(), "Esta é a mesma tentativa")
	w.equal("its attempt", welcomeField(second, "attempt"), first)

	cancelled := v.post("link-cancel", "attempt", first)
	w.contains("after cancelling", cancelled.text(), "Mostrar o QR code")
	w.equal("that counts as a failure", strings.Contains(cancelled.text(), "não foi conectado"), false)
	v.startLinking()
	stale.post("link-cancel", "attempt", first)
	w.ok(v.scanCode())
	v.awaitText("link", "O seu WhatsApp está conectado")
	v.awaitText("link-health", "Funcionando")

	device := w.server.Status().Device
	stale.last = before
	w.contains("a form from before the link", stale.post("link-start", "replaces", "", "phone", "11900000000").text(), "nada foi alterado")
	w.equal("the device", w.server.Status().Device, device)
	v.linkByQR()
	w.equal("linking anew gives another device", w.server.Status().Device != device, true)
}

func TestThePageLinksAnewAfterAFailureALogoutAndDamagedKeys(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, cast()...)
	p, entrance := w.openWamcp()
	v := w.enter(entrance)
	v.startLinking()
	v.awaitText("link", "Aponte a câmera")
	w.fault(sandbox.Disconnect, 0)
	v.awaitText("link", "A conexão com o WhatsApp caiu")
	v.linkByQR()

	w.fault(sandbox.Logout, 0)
	w.contains("after a logout", v.awaitText("link", "foi desconectado").text(), "+55 11 90000-0000")
	v.linkByQR()

	p.interrupt()
	w.ok(os.WriteFile(w.inProfile("keys.db"), []byte(strings.Repeat("damaged ", 1000)), 0o600))
	v = w.visitPage()
	v.awaitText("link-health", "chaves")
	v.linkByQR()
}

func TestThePageTakesAPasskeyOnce(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, cast()...)
	w.fault(sandbox.DemandPasskey, 1)
	v := w.visitPage()
	v.startLinking()
	w.equal("the scan", v.scanCode(), sandbox.ErrPasskeyDemanded)
	asked := v.awaitText("link", "pede a sua chave de acesso")
	question := welcomeField(asked, "question")
	answer, err := sandbox.SignPasskey(html.UnescapeString(asked.html))
	w.ok(err)
	w.equal("half an answer", v.post("link-answer", "question", question, "answer", answer[:40]).status, 422)
	w.contains("an answer to another question", v.post("link-answer", "question", "EARLIER", "answer", answer).text(), "não foi usada")
	v.post("link-answer", "question", question, "answer", answer)
	v.awaitText("link", "O seu WhatsApp está conectado")
	w.contains("the other tab's answer", v.post("link-answer", "question", question, "answer", answer).text(), "não foi usada")
}

func TestAnotherNumberGetsAProfileOfItsOwn(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, cast()...)
	w.pair()
	w.run("logout")
	w.startWhatsApp(sandbox.Options{Phone: "5511900000099"})
	v := w.visitPage()
	v.startLinking()
	w.equal("another account links", v.scanCode() == nil, false)
	refused := v.awaitText("link", "são de outro número")
	w.equal("a flag is named", strings.Contains(refused.text(), "--profile"), false)
	for _, name := range []string{"", "../x", "default", "--sandbox"} {
		w.equal("the name "+name, v.post("welcome-profile", "name", name).status, 422)
	}
	v.post("welcome-profile", "name", "loja", "seen", welcomeField(refused, "seen"))
	other := w.enterOtherWamcp(1)
	other.linkByQR()
	w.contains("the other profile", other.get("link").text(), "+55 11 90000-0099")

	file := other.dropFile("chat.txt", eitherOrderChat)
	v.post("welcome-profile", "name", "loja", "seen", welcomeField(v.get("link"), "seen"))
	w.enterOtherWamcp(2)
	w.contains("what its first tab had under way", other.get(file.name).text(), "Ana Souza")
}

func TestAnOfflinePageDoesNotLink(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	v := w.visitPage("--offline")
	shown := v.get("link").text()
	w.contains("the screen", shown, "não dá para conectar por ele")
	w.equal("a code is offered", strings.Contains(shown, "QR code"), false)
	v.startLinking()
	v.awaitText("link", "não foi conectado")
}

func TestAuthSpeaksPortuguese(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, cast()...)
	w.env = append(w.env, "WHATSAPP_MCP_LANGUAGE=")
	auth := w.start("auth", "--qr-text", "--no-open")
	w.ok(w.server.PairQR(auth.line()))
	auth.awaitSaid("Conectado a +" + sandbox.OwnerPhone)
	w.equal("auth's exit status", auth.interrupt(), 0)
	w.contains("the risk", auth.stderr.String(), "pode ser banida")
	w.contains("logout", w.run("logout"), "Desconectado")
}
