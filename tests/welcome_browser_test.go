package tests

import (
	"os"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

func TestTheFirstVisitInABrowser(t *testing.T) {
	chromium := findChromium(t)
	w := newWorld(t, sandbox.Options{HistoryDays: 365}, invented()...)
	file := w.installClaudeDesktop()
	_, entrance := w.openWamcp()
	b := w.enterInBrowser(chromium, entrance)
	b.goTo("welcome")
	b.sees("O WhatsApp pode banir o seu número")
	b.inspect("welcome-risk")
	b.press("Entendi, continuar")

	b.press("Sem câmera?")
	b.fill("#phone", "9000")
	b.press("Receber um código")
	b.await(`document.querySelector(".problem")`)
	w.equal("what was typed", b.eval(`document.querySelector("#phone").value`), "9000")
	b.inspect("welcome-link")
	b.fill("#phone", "(11) 90000-0000")
	b.press("Receber um código")
	b.sees("Digite este código")
	b.inspect("welcome-type")
	b.press("Cancelar")

	b.press("Mostrar o QR code")
	b.sees("Aponte a câmera")
	b.inspect("welcome-scan")
	w.ok(b.scanCode())
	b.sees("O que o celular mandou já está aqui")
	b.inspect("welcome-history")
	b.press("Continuar")

	b.sees("Encontrados neste computador")
	b.inspect("welcome-assistants")
	b.press("Adicionar ao Claude Desktop")
	b.sees("feche o Claude Desktop por completo")
	written, err := os.ReadFile(file)
	w.ok(err)
	w.contains("the assistant's file", string(written), w.dataDir)
	b.press("Continuar")
	b.sees("Quem está esperando minha resposta?")
	b.inspect("welcome-ending")

	b.goTo("link")
	b.sees("Funcionando")
	b.inspect("welcome-linked")
}
