package tests

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheApprovalPageInABrowser(t *testing.T) {
	chromium := findChromium(t)
	w, _ := sender(t)
	opened := w.withBrowser()
	c := w.serve()

	action := c.prepare(strangerPhone, "Entregamos, sim.\n<img src=x onerror=\"document.title='ran'\"> Até as 18h\u202e\n"+strings.Repeat("largo", 40))
	b := w.enterInBrowser(chromium, c.openPage(action, opened))
	b.inspect("approvals-question")
	w.equal("the text on screen", b.eval(`document.querySelector("#preview").innerText`), action.Preview)
	w.contains("the screen", b.eval(`document.body.innerText`), "+55 11 90000-0022 ~Carla")
	w.equal("pictures made of the text", b.eval(`document.querySelectorAll("main img").length`), "0")
	w.equal("something is off to the side", b.eval(`[...document.querySelectorAll("html, .theirs")].some(e => e.scrollWidth > e.clientWidth)`), "false")
	b.await(`!document.querySelector("#allow").disabled`)
	b.pressEnter()
	b.eval(`document.dispatchEvent(new Event("visibilitychange")); document.querySelector("#allow").click()`)
	w.equal("Enter, or a click as the tab comes into view, sends the form", b.eval(`Boolean(document.querySelector("form[aria-busy], #outcome"))`), "false")
	w.equal("after only looking", c.confirm(action).Status, "awaiting_approval")
	b.press("Permitir")
	b.sees("Nada acontece enquanto o assistente não confirmar")
	b.inspect("approvals-allowed")
	w.equal("after Permitir", c.confirm(action).Status, "sent")
	b.sees("Feito. Já não dá")

	unwanted := c.prepare("Ana Lima", "oi\u200b")
	b.goTo("approval?id=" + unwanted.ActionID)
	b.press("Recusar")
	b.sees("Cancelado. Nada foi enviado")
	w.equal("after Recusar", fmt.Sprint(c.confirm(unwanted).Status, w.frames()), "cancelled1")

	b.goTo("approvals")
	b.sees("Nada espera a sua aprovação")
	withFile := c.call("send_message", `{"selector": %s, "file": %s, "text": "A vitrine"}`, "Ana Lima", w.putInOutbox("vitrine.png", picturePNG(w)))
	w.putInOutbox("vitrine.png", []byte("changed after the preview"))
	w.run("config", "set", "approval", "always")
	b.sees("Ver e responder")
	b.await(`document.querySelector("#pulse").innerText == "1"`)
	b.inspect("approvals-list")
	b.press("Ana Lima")
	b.await(`document.querySelector("#allow")`)
	b.inspect("approvals-picture")
	w.equal("the width of the frozen picture", b.eval(`document.querySelector("main img").naturalWidth`), "300")
	w.contains("the screen", b.eval(`document.body.innerText`), "vitrine.png (image/jpeg")
	w.run("actions", "cancel", withFile.ActionID)
	b.sees("Cancelado. Nada foi enviado")
}
