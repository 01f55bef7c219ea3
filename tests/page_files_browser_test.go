package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

// dropOnPage drops files, given as name, content, name, content, beside the drop zone. It reports whether the browser would have opened them.
func (b *pageTab) dropOnPage(files ...string) (wouldOpen string) {
	b.w.Helper()
	return b.eval(request(`(files => { const dataTransfer = new DataTransfer();
		while (files.length) dataTransfer.items.add(new File(files.splice(1, 1), files.shift()));
		return document.querySelector("h1").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true})) })(%s)`, files))
}

func TestAChatIsImportedAndExportedInABrowser(t *testing.T) {
	chromium := findChromium(t)
	w := behindASilentPhone(t)
	_, entrance := w.openWamcp()
	b := w.enterInBrowser(chromium, entrance)

	b.goTo("import")
	b.inspect("import-drop")
	w.equal("the browser opens dropped files", b.dropOnPage("a.txt", "a", "b.txt", "b"), "false")
	b.sees("um arquivo de cada vez")
	b.dropOnPage("vazio.txt", "")
	b.sees("Não foi possível importar")
	b.inspect("import-unreadable")
	b.goTo("import?first=1")
	long := strings.Repeat("M", 90)
	b.dropOnPage(`Conversa do WhatsApp com "Obra" <b>`+long+".txt", eitherOrderChat+"03/04/2024 09:03 - \u202e"+long+": "+long+"\n")
	b.sees("Quando foi esta conversa?")
	b.press("3 de abril")
	b.press("Carlos")
	b.press("que já está aqui")
	b.fill("#chatpick-query", "marcos")
	b.await(`document.querySelector("#chatpick-choices label").innerText.includes("Marcos")`)
	b.press("Marcos")
	b.inspect("import-questions")
	b.press("Importar")
	b.sees("Ainda não foi importado")
	b.inspect("import-refused")
	b.press("conversa à parte")
	b.press("Importar")
	b.sees("Conversa importada")
	b.sees(`"Obra" <b>`)
	b.await(`document.querySelector("main a[href^=assistants]")`)
	b.inspect("import-result")

	b.goTo("exports")
	b.fill("#chatpick-query", "obra")
	b.press(`"Obra" <b>`)
	b.fill("#exports-period", "xyzzy")
	b.press("Exportar")
	b.await(`document.querySelector("#exports-form .problem") && document.querySelector(".exports-unread")`)
	b.inspect("exports-bad-period")
	b.fill("#exports-period", "abril de 2024")
	b.sees("de 01/04/2024")
	b.press("Exportar")
	b.sees("está pronta")
	b.inspect("exports-partial")

	b.goTo("exports")
	b.fill("#chatpick-query", "marcos")
	b.await(`document.querySelector("#chatpick-choices label").innerText.includes("Marcos")`)
	b.press("Marcos")
	b.press("Exportar")
	b.sees("Esperando o seu celular")
	b.inspect("exports-running")
	b.press("Parar a exportação")
	b.sees("está pronta")
	w.fault(sandbox.Clear, 1)

	downloads := t.TempDir()
	b.do("Browser.setDownloadBehavior", `{"behavior": "allow", "downloadPath": %s}`, downloads)
	b.press("Baixar (PDF")
	w.eventually("the PDF", func() bool {
		saved, _ := filepath.Glob(filepath.Join(downloads, "marcos*.pdf")) // the pattern is sound
		if len(saved) == 0 {
			return false
		}
		content, err := os.ReadFile(saved[0])
		return err == nil && strings.HasPrefix(string(content), "%PDF")
	})
	b.press("Verificar")
	b.sees("Nada foi alterado")
	b.press("um a um")
	b.press("Apagar esta exportação")
	b.inspect("exports-verified")
	b.press("Sim, apagar")
	b.sees("A exportação foi apagada")
	b.inspect("exports-list")
}
