package tests

import (
	"encoding/base64"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

// openLinkPage runs auth, and returns it with its page showing a QR code.
func (w *world) openLinkPage(browser *pageTab) *process {
	w.Helper()
	opened := w.withBrowser()
	auth := w.start("auth")
	w.eventually("the page to be opened", func() bool { return len(opened()) > 0 })
	browser.folder = folderOf(opened()[0])
	browser.goTo(strings.TrimPrefix(opened()[0], browser.folder))
	browser.await(`document.querySelector("#code").naturalWidth > 0`)
	return auth
}

// awaitWords waits for words to be visible, and returns all that is.
func (b *tab) awaitWords(words string) string {
	b.w.Helper()
	b.await(request(`document.body.innerText.includes(%s)`, words))
	return b.eval(`document.body.innerText`)
}

// openPasskeySite shows an empty page as the site of the sandbox's passkey, in a browser that has that passkey.
// The test answers the request itself, so none leaves the browser.
func (b *tab) openPasskeySite() {
	b.w.Helper()
	b.do("Fetch.enable", `{"patterns": [{"resourceType": "Document"}]}`)
	_, err := b.commands.WriteString(request(`{"id": 0, "sessionId": %s, "method": "Page.navigate", "params": {"url": %s}}`,
		b.session, "https://"+sandbox.PasskeySite+"/") + "\x00")
	b.w.ok(err)
	paused := b.nextMessage(`"Fetch.requestPaused"`).Params.RequestID
	b.do("Fetch.fulfillRequest", `{"requestId": %s, "responseCode": 200, "responseHeaders": [{"name": "Content-Type", "value": "text/html"}], "body": %s}`,
		paused, []byte("<p>An invented site"))
	b.awaitWords("An invented site")

	b.do("WebAuthn.enable", `{}`)
	_, err = b.commands.WriteString(request(`{"id": 0, "sessionId": %s, "method": "WebAuthn.addVirtualAuthenticator", "params": {"options":
		{"protocol": "ctap2", "transport": "internal", "hasResidentKey": true, "hasUserVerification": true, "isUserVerified": true}}}`, b.session) + "\x00")
	b.w.ok(err)
	authenticator := b.nextMessage(`"authenticatorId"`).Result.AuthenticatorID
	id, key := sandbox.Passkey()
	b.do("WebAuthn.addCredential", `{"authenticatorId": %s, "credential":
		{"credentialId": %s, "privateKey": %s, "rpId": %s, "isResidentCredential": true, "userHandle": %s, "signCount": 0}}`,
		authenticator, id, key, sandbox.PasskeySite, base64.StdEncoding.EncodeToString([]byte("owner")))
}

type passkeySiteMessage struct {
	Params struct{ RequestID string }
	Result struct{ AuthenticatorID string }
}

// nextMessage reads what the browser says, up to a message that holds a mark.
func (b *tab) nextMessage(mark string) passkeySiteMessage {
	b.w.Helper()
	for {
		line, err := b.events.ReadString(0)
		b.w.ok(err)
		if strings.Contains(line, mark) {
			return as[passkeySiteMessage](b.w, line[:len(line)-1])
		}
	}
}

func TestTheLinkPageGoesThroughARefreshAndAPasskey(t *testing.T) {
	chromium := findChromium(t)
	w := newWorld(t, sandbox.Options{}, cast()...)
	w.fault(sandbox.RefreshAtScan, 1)
	w.fault(sandbox.DemandPasskey, 1)
	browser, site := &pageTab{tab: w.newTab(chromium)}, w.newTab(chromium)
	site.openPasskeySite()
	auth := w.openLinkPage(browser)
	auth.stdin.Close() // as when nobody has a terminal
	picture := browser.eval(`document.querySelector("#code").src`)

	w.equal("the first scan", browser.scanCode(), sandbox.ErrSecretWithdrawn)
	browser.awaitWords("O WhatsApp trocou o código")
	w.equal("the picture is the same", browser.eval(`document.querySelector("#code").src`) == picture, false)
	browser.inspect("welcome-renewed")
	w.equal("the second scan", browser.scanCode(), sandbox.ErrPasskeyDemanded)
	browser.awaitWords("pede a sua chave de acesso")
	w.equal("the code is still on show", browser.eval(`document.querySelector("#code")`), "null")

	script := browser.eval(`document.querySelector("#script").value`)
	w.contains("the terminal", auth.stderr.String(), "WhatsApp replaced the code")
	site.eval(script)
	site.click("button")
	site.await(`document.querySelector("textarea").value`)
	site.photograph("link-passkey-site")
	answer := site.eval(`document.querySelector("textarea").value`)
	w.contains("the browser's answer", answer, `"signature"`)
	paste := func(text string) {
		browser.eval(request(`document.querySelector("#answer").value = %s`, text))
		browser.press("Continuar")
	}
	paste(answer[:len(answer)/2])
	browser.awaitWords("Esse texto não serve")
	w.equal("what was pasted", browser.eval(`document.querySelector("#answer").value`), answer[:len(answer)/2])
	browser.inspect("welcome-passkey")
	paste(answer)

	browser.awaitWords("WhatsApp conectado")
	w.equal("auth's exit status", auth.interrupt(), 0)
	browser.await(`!document.querySelector("#gone").hidden`)
	screen := browser.awaitWords("Pode fechar esta aba")
	w.equal("the end looks like a failure", strings.Contains(screen, "não está mais aberto"), false)
	browser.inspect("welcome-auth-ended")
	for _, words := range []string{"+55 11 90000-0000", "WhatsApp conectado", " open"} {
		w.contains("the last screen", screen, words)
	}
}

func TestTheLinkPageSaysWhyLinkingFailed(t *testing.T) {
	chromium := findChromium(t)
	w := newWorld(t, sandbox.Options{}, cast()...)
	browser := &pageTab{tab: w.newTab(chromium)}
	failed := func(auth *process, why ...string) {
		w.Helper()
		w.equal("auth's exit status", auth.wait(), 1)
		screen := browser.awaitWords("O WhatsApp não foi conectado")
		for _, words := range append(why, " auth") {
			w.contains("the last screen", screen, words)
		}
	}

	auth := w.openLinkPage(browser)
	w.fault(sandbox.Disconnect, 0)
	failed(auth, "A conexão com o WhatsApp caiu", "Confira a internet")
	browser.inspect("welcome-auth-failed")

	auth = w.openLinkPage(browser)
	auth.interrupt()
	failed(auth, "O wamcp foi interrompido")

	auth = w.openLinkPage(browser)
	auth.kill()
	browser.awaitWords("o código dela não vale mais")
	w.equal("the dead code is on show", browser.eval(`document.querySelector("#code").checkVisibility()`), "false")

	w.pair()
	w.run("logout")
	w.startWhatsApp(sandbox.Options{Phone: "5511900000099"})
	auth = w.openLinkPage(browser)
	w.equal("another account links", browser.scanCode() == nil, false)
	failed(auth, "são de outro número", "--profile NOME")
}
