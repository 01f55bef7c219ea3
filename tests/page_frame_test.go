package tests

import (
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

func TestThePageSaysThatAScreenDoesNotExist(t *testing.T) {
	chromium := findChromium(t)
	w := newWorld(t, sandbox.Options{})
	p, entrance := w.openWamcp()
	b := w.enterInBrowser(chromium, entrance)
	b.goTo("nothing")
	b.sees("Esta tela não existe")
	b.inspect("no-screen")
	b.press("Fechar o wamcp")
	b.sees("O wamcp foi fechado")
	w.equal("the exit status", p.wait(), 0)
}
