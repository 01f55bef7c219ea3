package tests

import (
	"strings"
	"testing"
)

func TestThePageSaysWhyAnAllowedSendStillWaits(t *testing.T) {
	w, _ := sender(t)
	opened := w.withBrowser()
	c := w.serve()
	w.equal("an earlier send", c.confirm(c.prepare("Ana Lima", "Bom dia")).Status, "sent")
	action := c.prepare(strangerPhone, "Entregamos, sim")
	page := c.askedOnPage(action, opened)
	w.contains("after the yes", page.answer("yes"), "Permitido")
	refused := func(by *client, code, reason string) {
		t.Helper()
		by.refusesToConfirm(code, action)
		text := page.reload()
		w.contains(code, text, "Motivo: "+reason)
		w.contains(code, text, "Voltar atrás")
		w.equal("the page still says only that it is allowed", strings.Contains(text, "Permitido. "), false)
	}

	w.run("config", "set", "read_only", "true")
	refused(c, "forbidden", "o envio está desativado")
	w.run("config", "set", "read_only", "false")
	refused(w.serve("--offline"), "offline", "não há conexão")
	w.run("config", "set", "send_interval", "1m")
	refused(c, "rate_limited", "são mensagens demais")
	refused(c, "rate_limited", "são mensagens demais")
	w.equal("steps for one refusal that is repeated", strings.Count(w.run("actions", "show", action.ActionID), "refused rate_limited"), 1)

	w.run("config", "set", "send_interval", "0s")
	w.equal("once nothing is in the way", c.confirm(action).Status, "sent")
	w.equal("the page still gives a reason", strings.Contains(page.reload(), "Motivo"), false)
}

func TestThePageFollowsAPermitToItsEnd(t *testing.T) {
	w, _ := sender(t)
	opened := w.withBrowser()
	c := w.serve()
	asked := c.call("jobs", repeatHourly, c.export(`{"selector": "Ana Lima"}`).JobID)
	w.eventually("the browser", func() bool { return len(opened()) > 0 })
	page := w.enterApproval(opened()[0])
	w.contains("the question", page.reload(), "A cada hora")
	page.answer("yes")
	w.equal("after the yes", c.call("jobs", repeatApproved, asked.ActionID).Status, "scheduled")
	w.contains("a no that comes too late", page.answer("no"), "Agendado")
	w.equal("schedules", c.schedules(), 1)

	address := "https://loja.invalid/tabela.pdf?codigo=" + strings.Repeat("7", 600)
	asked = c.call("send_message", `{"selector": "Ana Lima", "file": %s}`, address)
	page = c.askedOnPage(asked, opened)
	w.contains("the question", page.reload(), address)
	page.answer("yes")
	w.run("config", "set", "attach_urls", "false")
	c.refusesToConfirm("forbidden", asked)
	w.contains("a download that the settings forbid", page.reload(), "Motivo: anexar de endereços da internet")
	w.run("config", "set", "attach_urls", "true")
	c.refusesToConfirm("media_unavailable", asked)
	w.contains("a download that fails", page.reload(), "Motivo: não foi possível baixar")
}
