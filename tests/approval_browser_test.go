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
	c, browser := w.serve(), w.newTab(chromium)

	action := c.prepare(strangerPhone, "Entregamos, sim.\n<img src=x onerror=\"document.title='ran'\"> Até as 18h\u202e\n"+strings.Repeat("largo", 40))
	browser.open(c.openPage(action, opened))
	browser.photograph("approval")
	w.equal("the text on screen", browser.eval(`document.querySelector("#preview").innerText`), action.Preview)
	w.contains("the screen", browser.eval(`document.body.innerText`), "+"+strangerPhone+" ~Carla")
	w.equal("pictures made of the text", browser.eval(`document.images.length`), "0")
	w.equal("something is off to the side", browser.eval(`[...document.querySelectorAll("html, .theirs")].some(e => e.scrollWidth > e.clientWidth)`), "false")
	w.equal("after only looking", c.confirm(action).Status, "awaiting_approval")
	browser.click("button[value=yes]")
	browser.await(`document.querySelector("#outcome")`)
	browser.photograph("approval-allowed")
	w.equal("after Permitir", c.confirm(action).Status, "sent")

	unwanted := c.prepare("Ana Lima", "oi\u200b")
	browser.open(c.openPage(unwanted, opened))
	browser.click("button[value=no]")
	browser.await(`document.querySelector("#outcome")`)
	w.equal("after Recusar", fmt.Sprint(c.confirm(unwanted).Status, w.frames()), "cancelled1")

	withFile := c.call("send_message", `{"selector": %s, "file": %s, "text": "A vitrine"}`, "Ana Lima", w.putInOutbox("vitrine.png", picturePNG(w)))
	w.putInOutbox("vitrine.png", []byte("changed after the preview"))
	w.run("config", "set", "approval", "always")
	browser.open(c.openPage(withFile, opened))
	browser.photograph("approval-picture")
	w.equal("the width of the frozen picture", browser.eval(`document.images[0].naturalWidth`), "300")
	w.contains("the screen", browser.eval(`document.body.innerText`), "vitrine.png (image/jpeg")
}
