package tests

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/text/unicode/norm"

	"wamcp/domain/whatsapp/sandbox"
)

func TestConsentNeedsTheOwnersLogin(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	s := w.serveHTTP("--public-url", publicURL)
	s.base = publicURL
	c := s.register(`<script>Claude</script>`)
	page := c.authorize().header.Get("Location")
	w.contains("the page before there is a password", c.submit(page, "password", "anything").body, "wamcp access password")
	w.contains("a short password", w.setPassword("curta\n").stderr, "from 12 to")
	w.equal("a password as Notepad saves it", w.setPassword("\ufeff"+ownerPassword+"\r\n").status, 0)

	w.contains("the page before the login", c.get(page).body, `type="password"`)
	w.equal("consent without a login", c.submit(page, "answer", "yes").status, http.StatusForbidden)
	cookie := c.submit(page, "password", norm.NFD.String(ownerPassword)).header.Get("Set-Cookie")
	w.contains("the cookie", cookie, "HttpOnly; Secure; SameSite=Strict")
	shown := c.get(page)
	w.contains("the consent page", shown.body, `id="destination">assistant.example.test<`)
	w.contains("the client's name", shown.body, "&lt;script&gt;Claude")
	w.contains("framing", shown.header.Get("Content-Security-Policy"), "frame-ancestors 'none'")
	for _, origin := range []string{"", "https://assistant.example.test"} {
		w.equal("consent from the origin "+origin, c.post(page, with(nil, "answer", "yes"), "Origin", origin).status, http.StatusForbidden)
	}
	second := c.authorize().header.Get("Location")
	login, _, _ := strings.Cut(cookie, ";")
	w.contains("another page with that login", c.get(second, "Cookie", login).body, `type="password"`)

	told := c.answer(page, "answer", "no")
	w.equal("a no", told.Get("error")+told.Get("code"), "access_denied")
	w.equal("a second answer", c.submit(page, "answer", "yes").status, http.StatusNotFound)

	for range 5 {
		w.contains("a wrong password", c.submit(second, "password", "wrong").body, "Senha errada")
	}
	limited := c.submit(second, "password", ownerPassword)
	w.equal("the right password after five wrong ones", limited.status, http.StatusTooManyRequests)
	w.equal("its cookie", limited.header.Get("Set-Cookie"), "")
}

func TestPasswordAtATerminal(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	for _, typed := range []struct{ keys, want string }{
		{ownerPassword + "\r" + ownerPassword + "!\r", "differ"}, {"maçã\x03", "nothing was changed"}, {ownerPassword + "\r" + ownerPassword + "\r", "is set"},
	} {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		cmd := exec.CommandContext(ctx, w.binary, "access", "password")
		cmd.Env = w.env
		terminal, err := pty.Start(cmd)
		w.ok(err)
		defer terminal.Close()
		screen := bufio.NewReader(terminal)
		_, err = screen.ReadString(':')
		w.ok(err)
		_, err = terminal.WriteString(typed.keys)
		w.ok(err)
		rest, _ := io.ReadAll(screen) // a terminal ends with an error
		w.equal("success", cmd.Wait() == nil, typed.want == "is set")
		w.contains("the screen", string(rest), typed.want)
		w.equal("an echo", strings.Contains(string(rest), "maçã"), false)
	}
	s := w.serveHTTP("--public-url", publicURL)
	s.base = publicURL
	s.register("Assistente").consentPage()
}

func TestReadScopeChangesNothing(t *testing.T) {
	w, local := sender(t)
	app := w.servePublic(publicURL).register("Assistente")
	unasked := app.redeem(app.answer(app.consentPage("scope", "read"), "answer", "yes", "send", "yes").Get("code"))
	w.equal("a scope that was not asked for", unasked.Scope, "read")
	reading := app.redeem(app.answer(app.consentPage(), "answer", "yes").Get("code"))
	w.equal("a scope that was not ticked", reading.Scope, "read")
	w.equal("widening by a refresh", app.refresh(reading, "scope", "send").Error, "invalid_scope")

	action := local.prepare("Ana Lima", "Olá")
	for _, version := range []string{oldProtocol, newProtocol} {
		c := app.connect(reading.Access, version, nil)
		c.call("get_messages", `{"selector": "Ana Lima"}`)
		c.call("settings", `{}`)
		c.call("jobs", `{"action_id": %s}`, action.ActionID)
		w.equal("an export", c.call("get_chat", `{"selector": "Ana Lima", "backfill": false}`).Status, "done")
		c.refuses("forbidden", "send_message", `{"selector": "Ana Lima", "text": "Oi"}`)
		c.refuses("forbidden", "send_message", confirmation, action.ActionID, action.ConfirmationPhrase)
		c.refuses("forbidden", "send_message", `{"op": "cancel", "action_id": %s}`, action.ActionID)
		c.refuses("forbidden", "send_message", `{"op": "upload_link"}`)
		c.refuses("forbidden", "jobs", `{"op": "cancel", "action_id": %s}`, action.ActionID)
		c.refuses("forbidden", "jobs", `{"op": "clear_inbox"}`)
		c.refuses("forbidden", "jobs", `{"op": "dismiss", "chat_id": %s}`, c.call("list_chats", `{}`).Chats[0].ID)
		c.refuses("forbidden", "jobs", importMessage, "m_000000000000")
		c.refuses("forbidden", "settings", `{"op": "set", "key": "language", "value": "en"}`)
	}
	w.equal("frames", w.frames(), 0)
	c := app.connect(app.redeem(app.code()).Access, newProtocol, nil)
	c.settle()
	w.equal("with the send scope", c.confirm(action).Status, "sent")
}
