package tests

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

var writePictures = flag.Bool("pictures", false, "have the walks in a browser write docs/pictures again")

// illustrate saves the screen as a picture of the manual, if -pictures asks for that.
func (b *pageTab) illustrate(name string, width, height int) {
	b.w.Helper()
	if !*writePictures {
		return
	}
	b.await(`!document.querySelector("main [aria-busy], main button:disabled")`)
	b.do("Emulation.setDeviceMetricsOverride", `{"width": %s, "height": %s, "deviceScaleFactor": 1, "mobile": false}`, width, height)
	// Nobody should scan the manual's code, and only a test's program lies in a temporary folder.
	b.eval(`document.querySelectorAll("#code").forEach(e => e.style.filter = "blur(4px)"),
		document.querySelectorAll(".note:has(code)").forEach(e => e.remove()), document.documentElement.style.overflow = "hidden", scrollTo(0, 0)`)
	b.w.ok(os.WriteFile(filepath.Join("..", "docs", "pictures", name+".png"), b.do("Page.captureScreenshot", `{}`).Data, 0o600))
	b.eval(`document.documentElement.style.overflow = ""`)
	b.resize(wideWindow)
}

// followFile opens, as the system would, the nth file that wamcp gave the browser, counting from 0.
func (b *pageTab) followFile(nth int) {
	b.w.Helper()
	b.w.eventually("a tab", func() bool { return len(b.w.browserNotes("opened")) > nth })
	b.folder = folderOf(b.w.browserNotes("opened")[nth])
	b.do("Page.navigate", `{"url": %s}`, b.w.browserNotes("arguments")[nth])
	b.await(request(`location.href.startsWith(%s) && document.querySelector("main")`, b.folder))
}

// startAsRegistered starts wamcp as an assistant does: from its entry, and with no variable that names the data folder.
func (w *world) startAsRegistered(file string) *client {
	w.Helper()
	entry := as[struct{ McpServers map[string]bundleCommand }](w, w.textOf(file)).McpServers["wamcp"]
	w.binary = entry.Command
	w.env = append(w.env, "WHATSAPP_MCP_DATA_DIR=")
	return w.connect(w.start(entry.Args...), nil)
}

// TestFromAnEmptyFolderWithNoTerminal is the way of docs/comece-aqui.md. The person only double-clicks the program.
func TestFromAnEmptyFolderWithNoTerminal(t *testing.T) {
	chromium := findChromium(t)
	w := newWorld(t, sandbox.Options{HistoryDays: 365}, invented()...)
	file := w.installClaudeDesktop()
	w.withBrowser()
	w.start()
	b := &pageTab{tab: w.newTab(chromium)}
	b.resize(wideWindow)
	b.followFile(0)

	b.sees("O WhatsApp pode banir o seu número")
	b.illustrate("risks", 800, 820)
	b.press("Entendi, continuar")
	b.press("Mostrar o QR code")
	b.await(`document.querySelector("#code").naturalWidth`)
	b.illustrate("link", 800, 660)
	w.ok(b.scanCode())
	b.sees("O que o celular mandou já está aqui")
	b.illustrate("history", 800, 560)
	b.press("Continuar")
	b.sees("Encontrados neste computador")
	b.illustrate("assistants", 800, 480)
	b.press("Adicionar ao Claude Desktop")
	b.sees("feche o Claude Desktop por completo")
	b.press("Continuar")
	b.sees("Quem está esperando minha resposta?")
	b.press("Ir para o Início")
	b.sees("Conectado ao WhatsApp")

	assistant := w.startAsRegistered(file)
	assistant.settle()
	w.eventually("the first answer", func() bool {
		return strings.Contains(assistant.call("list_chats", `{"view": "awaiting_reply"}`).raw, "Júlia Prado")
	})
	b.goTo("")
	b.sees("Mensagens guardadas")
	b.illustrate("home", 1040, 760)

	const answer = "Oi, Júlia! O bolo de 2 kg sai por R$ 180, e entregamos no sábado."
	action := assistant.prepare("+55 11 90000-0007", answer)
	w.equal("before the yes", assistant.confirm(action).Status, "awaiting_approval")
	b.followFile(1)
	b.sees(answer)
	b.illustrate("approval", 1040, 800)
	w.equal("frames before the yes", w.frames(), 0)
	b.press("Permitir")
	b.sees("Permitido")
	w.equal("after the yes", assistant.confirm(action).Status, "sent")
	w.equal("frames", w.frames(), 1)

	b.press("Exportações")
	b.fill("#chatpick-query", "júlia")
	b.await(`document.querySelectorAll("#chatpick-choices label").length == 1`)
	b.press("Júlia")
	b.fill("#exports-period", "últimos 30 dias")
	b.await(`/\d\d\/\d\d\/\d{4}/.test(document.querySelector("#exports-form").innerText)`)
	b.illustrate("export", 1040, 800)
	b.press("Exportar")
	b.sees("está pronta")
	w.contains("the PDF", w.poppler("pdftotext", b.download("Baixar (PDF", "*.pdf"), "-"), "O bolo de 2 kg")
}
