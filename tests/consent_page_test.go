package tests

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

func TestTheConsentPageOnAPhone(t *testing.T) {
	chromium := findChromium(t)
	w := newWorld(t, sandbox.Options{})
	assistant := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "Back at the assistant") // the test waits for these words
	}))
	defer assistant.Close()
	s, phone, back := w.serveFarAway(), w.newPhone(chromium), assistant.URL+"/callback"
	c := as[connector](w, s.tryRegister("Assistente", back).body)
	c.site = s
	connect := func() { phone.do("Page.navigate", `{"url": %s}`, c.authorizeURL("redirect_uri", back)) }
	granted := func() tokens {
		phone.awaitWords("Back at the assistant")
		return c.redeem(phone.eval(`new URLSearchParams(location.search).get("code")`), "redirect_uri", back)
	}

	connect()
	phone.logIn()
	screen := strings.ToLower(phone.shows("Dar acesso", "consent"))
	for _, power := range []string{"editar", "apagar conversas", "sair de grupos", "status", "silenciar", "importar", "configurações", "agendar"} {
		w.contains("what the page says that it allows", screen, power)
	}
	phone.click("[name=send]")
	phone.pressEnter()
	w.equal("the scope after ticking the box and Enter", granted().Scope, "read send")

	connect()
	phone.logIn()
	phone.shows("Hoje ele pode enviar", "consent-again")
	phone.tapTwice("button[value=yes]")
	w.equal("the scope after two taps", granted().Scope, "read")

	w.run("access", "revoke", c.ID)
	connect()
	w.contains("connecting after a revoke", phone.shows("Não foi possível conectar", "consent-revoked"), "adicione-o de novo")
}

func TestAConsentThatIsSentTwiceIsOneGrant(t *testing.T) {
	w, c := unlinkedSite(t)
	page := c.consentPage()
	c.answer(page, "answer", "yes")
	code := c.answer(page, "answer", "yes").Get("code")
	w.contains("where a reload leads", c.get(page).header.Get("Location"), code)
	w.equal("grants", strings.Count(w.accessFile(), "code_sha256"), 1)
	got := c.redeem(code)

	for what, late := range map[string]reply{
		"the same answer": c.submit(page, "answer", "yes"), "a wider one": c.submit(page, "answer", "yes", "send", "yes"), "a reload": c.get(page),
	} {
		w.contains(what+", once the code is spent", late.body, "O acesso foi dado")
	}
	c.admits("the token", got.Access, true)
	w.contains("the list", w.run("access", "list"), c.ID+"  read ")

	page = c.consentPage()
	c.answer(page, "answer", "no")
	w.equal("a second no", c.answer(page, "answer", "no").Get("error"), "access_denied")
}

func TestConsentToReadOnlyEndsAnEarlierOneToSend(t *testing.T) {
	w, c := unlinkedSite(t)
	other := c.register("Outro")
	sending, others := c.redeem(c.code()), other.redeem(other.code())
	c.answer(c.consentPage(), "answer", "no")
	c.admits("the token after a no", sending.Access, true)

	unredeemed := c.code()
	reading := c.redeem(c.answer(c.consentPage(), "answer", "yes").Get("code"))
	c.admits("the token that could send", sending.Access, false)
	w.equal("its refresh token", c.refresh(sending).Error, "invalid_grant")
	w.equal("a code that could send", c.redeem(unredeemed).Error, "invalid_grant")
	c.admits("the new token", reading.Access, true)
	c.admits("another client's token", others.Access, true)
}

func TestABrowserGetsAPageForABadAuthorizationRequest(t *testing.T) {
	w, c := unlinkedSite(t)
	for _, field := range []string{"client_id", "redirect_uri", "code_challenge", "response_type", "resource"} {
		answer := c.get(c.authorizeURL(field, "ligue-para-mim"), "Accept", "text/html")
		w.contains("a wrong "+field, answer.body, "<h1>Não foi possível conectar")
		w.equal("it is a refusal", answer.status >= http.StatusBadRequest, true)
		w.equal("it repeats the link", strings.Contains(answer.body, "ligue-para-mim"), false)
	}
}

func TestConsentToReadOnlyReachesAConnectorThatRegisteredAnew(t *testing.T) {
	w, _ := sender(t)
	s := w.servePublic("https://wa.example.test")
	first, other := s.register("Claude"), s.register("Outro")
	earlier, others := first.redeem(first.code()), other.redeem(other.code())
	const draft = `{"selector": "Ana Lima", "text": "Oi"}`
	c := s.connect(earlier.Access, newProtocol, nil)

	again := s.register("Claude")
	page := again.consentPage()
	w.contains("the page", again.get(page).body, `name="namesakes" value="read" checked`)
	again.answer(page, "answer", "yes")
	again.answer(again.consentPage(), "answer", "yes", "send", "yes", "namesakes", "read")
	again.answer(again.consentPage(), "answer", "no", "namesakes", "read")
	c.call("send_message", draft)

	again.answer(again.consentPage(), "answer", "yes", "namesakes", "read")
	c.refuses("forbidden", "send_message", draft)
	w.equal("the earlier connection's next token", first.refresh(earlier).Scope, "read")
	w.equal("another connector's", other.refresh(others).Scope, "read send")
}
