package tests

import "testing"

// reload is the browser's button.
func (b *pageTab) reload() {
	b.w.Helper()
	b.eval(`window.isLeft = true`)
	b.do("Page.reload", `{}`)
	b.await(`!window.isLeft && document.querySelector("main")`)
}

func TestThePageLosesNothingToAMishap(t *testing.T) {
	chromium := findChromium(t)
	w, c := sender(t, invented()...)
	p, entrance := w.openWamcp()
	b := w.enterInBrowser(chromium, entrance)

	// A request that arrives on Home moves nothing that is being read further down.
	b.goTo("")
	b.press("O que está em ordem")
	b.sees("Conectado ao WhatsApp")
	const place = `document.querySelector("#checks-fine").getBoundingClientRect().y`
	b.eval(`scrollTo(0, 250)`)
	before := b.eval(place)
	c.prepare(strangerPhone, "Entregamos")
	b.sees("Ver e responder")
	w.equal("the findings moved", b.eval(`Math.abs(`+place+` - `+before+`) > 2`), "false")

	// The screen has changed by the second click of a double click, which finds the opposite button.
	b.goTo("rules")
	b.press("Desligar o envio")
	b.sees("Ligar o envio")
	w.equal("the focus", b.eval(`document.activeElement.id`), "said")
	at := b.middleOf("button[value=false]")
	b.eval(`addEventListener("submit", () => window.isSent = true)`)
	for _, event := range []string{"mousePressed", "mouseReleased"} {
		b.do("Input.dispatchMouseEvent", `{"type": %s, "x": %s, "y": %s, "button": "left", "clickCount": 2}`, event, at[0], at[1])
	}
	w.equal("the second click sent a form", b.eval(`window.isSent ?? !document.querySelector("button[value=false]")`), "false")

	b.press("Quase nunca")
	b.reload()
	w.equal("a rule that was not saved", b.eval(`document.querySelector("[type=radio]:checked").value == "phrase"`), "false")

	b.goTo("exports")
	b.fill("#chatpick-query", "marcos")
	b.press("Marcos")
	b.fill("#chatpick-query", "")
	b.fill("#exports-period", "abril de 2024")
	b.press("Planilha")
	b.reload()
	b.sees("de 01/04/2024")
	b.await(`document.querySelector("[name=chat]:checked")?.parentElement.innerText.includes("Marcos")`)
	w.contains("the format after a reload", b.eval(`document.querySelector("[name=format]:checked").parentElement.innerText`), "Planilha")

	b.goTo("chats")
	b.fill("[name=q]", "boleto")
	stays := func(press, says string) {
		b.eval(`trouble()`)
		b.press(press)
		b.sees(says)
		w.equal("what was typed, after "+press, b.eval(`document.querySelector("[name=q]").value`), "boleto")
	}
	b.do("Network.clearBrowserCookies", `{}`)
	stays("Buscar", "Esta visita expirou")
	p.kill()
	stays("Buscar", "não está mais aberto")
	stays("Regras", "não está mais aberto")
}
