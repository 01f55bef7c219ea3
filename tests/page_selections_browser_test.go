package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wamcp/tests/authority"
)

// download presses a link, and returns the path of the file that the browser saves.
func (b *pageTab) download(words, pattern string) string {
	b.w.Helper()
	folder := b.w.TempDir()
	b.do("Browser.setDownloadBehavior", `{"behavior": "allow", "downloadPath": %s}`, folder)
	b.press(words)
	var saved []string
	b.w.eventually("the download", func() bool {
		saved, _ = filepath.Glob(filepath.Join(folder, pattern)) // the pattern is sound
		if len(saved) != 1 {
			return false
		}
		info, err := os.Stat(saved[0])
		return err == nil && info.Size() > 0 // Chromium may reserve the name with an empty file, which the whole download then replaces
	})
	return saved[0]
}

// downloadedText downloads an export's PDF, and returns its words with single spaces.
func (b *pageTab) downloadedText() string {
	b.w.Helper()
	return strings.Join(strings.Fields(b.w.poppler("pdftotext", b.download("Baixar (PDF", "*.pdf"), "-")), " ")
}

// pickChat searches for a chat in the export form, and presses it.
func (b *pageTab) pickChat(name string) {
	b.w.Helper()
	b.fill("#chatpick-query", name)
	b.await(request(`(found => found.length == 1 && found[0].innerText.includes(%s))(document.querySelectorAll("#chatpick-choices label"))`, name))
	b.press(name)
}

// tickBubble clicks the box of the message that has words, in a chat.
func (b *pageTab) tickBubble(words string) {
	b.w.Helper()
	b.clickAt(as[[2]float64](b.w, b.eval(request(`(box => { box.scrollIntoView({block: "center"}); const r = box.getBoundingClientRect();
		return JSON.stringify([r.x + r.width/2, r.y + r.height/2]) })([...document.querySelectorAll("article")].find(m => m.innerText.includes(%s)).querySelector("[data-tick]"))`, words))))
}

func TestALawyerAndAnAccountantExportInABrowser(t *testing.T) {
	chromium := findChromium(t)
	w := withALandlord(t)
	_, entrance := w.openWamcp()
	b := w.enterInBrowser(chromium, entrance)

	// What Marcos said about the rent, here and in the group, without the phones.
	b.goTo("exports")
	b.inspect("exports-simple")
	b.pickChat("Aurora")
	b.press("Mais de uma conversa")
	b.press("Várias")
	b.pickChat("Marcos")
	b.press("Subir")
	b.await(`document.querySelector("#exports-dossier li").innerText.includes("Marcos")`)
	b.press("Só algumas mensagens")
	b.fill("[name=words]", "aluguel")
	b.fill("[name=sender]", "Marcos")
	b.press("Página da web")
	b.press("Ocultar dados pessoais")
	b.press("Telefones")
	w.equal("attachments, with data to hide", b.eval(`document.querySelectorAll("[name$=media]:checked").length`), "0")
	b.press("Para ler, imprimir")
	b.fill("[name=texts]", "Rua das Acácias")
	b.reload()
	b.await(`document.querySelectorAll("#exports-dossier li").length == 2`)
	b.press("Ver a seleção")
	b.sees("2 mensagens escolhidas")
	b.inspect("exports-preview")
	b.press("Exportar")
	b.sees("está pronta")
	b.sees("Dossiê: Marcos Prado, Prédio <b>Aurora</b>")
	b.sees("enviadas por Marcos Prado")
	w.equal("its tag", b.eval(`document.querySelector("#exports-job h2 .tag").innerText`), "Seleção")
	b.inspect("exports-dossier")
	text := b.downloadedText()
	w.contains("the dossier", text, "O aluguel vence dia 10. Se vazar, ligue [telefone]")
	w.contains("the dossier", text, "garagem fica igual, Bia, na [oculto]")
	for _, absent := range []string{"95555", "Pago o aluguel", "subiu", "Churrasco"} {
		w.equal(absent+" is in the dossier", strings.Contains(text, absent), false)
	}

	// The XML files, in a folder for each client.
	b.goTo("exports")
	b.press("Mais de uma conversa")
	b.press("Todas as conversas")
	b.fill("#exports-period", "últimos 7 dias")
	b.press("Só os arquivos")
	b.fill("[name=extensions]", ".XML")
	b.press("Ver a seleção")
	b.sees("2 arquivos")
	b.inspect("exports-files")
	b.press("Exportar")
	b.sees("está pronta")
	packed, err := os.ReadFile(b.download("Baixar tudo", "*.zip"))
	w.ok(err)
	names := w.namesInZip(string(packed))
	w.contains("the zip", names, "Bia/nota-1.xml")
	w.contains("the zip", names, "Duda/nota-2.xml")
	w.equal("other files are in the zip", strings.Contains(names, "foto.txt"), false)
	b.press("um a um")
	b.inspect("exports-collection")
	invoice, err := os.ReadFile(b.download("Duda/nota-2.xml", "nota-2.xml"))
	w.ok(err)
	w.equal("a file of a folder", string(invoice), "invented nota-2.xml")

	// By hand: all that a search finds, on both its pages, and one more from a chat.
	b.goTo("exports")
	b.pickChat("Duda")
	b.press("Só algumas mensagens")
	b.fill("[name=words]", "lembrete")
	b.press("Ver a seleção")
	b.await(`document.querySelector("[data-tick]")`)
	b.eval(`addEventListener("click", ({target}) => { if (target.dataset.tick) window.tickedAt = target.getBoundingClientRect().top }, true)`)
	b.press("lembrete número 1.")
	b.await(`Math.abs(document.querySelector("[data-tick]:checked")?.getBoundingClientRect().top - tickedAt) < 2`)
	b.press("Marcar todas desta lista")
	b.sees("As outras ficam de fora")
	b.press("Ver as próximas")
	b.press("lembrete número 60.")
	b.sees("em todas as conversas: 51")
	b.inspect("exports-ticking")
	b.goTo("chats?q=lembrete")
	b.await(`document.querySelector(".chats-hits [data-tick]:checked")?.checkVisibility()`)
	b.inspect("chats-search-ticking")
	b.goTo("chats")
	b.press("Aurora")
	b.sees("em todas as conversas: 51")
	b.tickBubble("Churrasco")
	b.inspect("chats-ticking")
	b.press("Exportar as marcadas")
	b.sees("que eu marquei: 52")
	b.press("Ver a seleção")
	b.press("lembrete número 2.") // the two that this list does not show must stay
	b.sees("que eu marquei: 51")
	b.inspect("exports-ticked")
	b.press("Exportar")
	b.sees("51 mensagens escolhidas")
	text = b.downloadedText()
	w.contains("the ticked", text, "lembrete número 60.")
	w.contains("the ticked", text, "Churrasco")
	w.equal("the unticked", strings.Contains(text, "número 2.") || strings.Contains(text, "número 51."), false)
	b.press("com outras escolhas")
	b.sees("que eu marquei: 51")
	b.goTo("exports")
	w.equal("ticks left for the next export", b.eval(`document.querySelector("#ticks").value`), "")
	b.inspect("exports-kinds")
}

func TestAnExportIsSignedAndStampedInABrowser(t *testing.T) {
	chromium := findChromium(t)
	stamper := authority.NewTimestampServer(t)
	w := withALandlord(t)
	p, entrance := w.openWamcp()
	b := w.enterInBrowser(chromium, entrance)
	const password = "senha inventada çã"
	pfx := authority.Signer().WritePFX(t, password)

	b.goTo("computer")
	b.fill("#computer-authority", stamper.URL)
	b.press("Salvar a autoridade")
	b.sees("Autoridade em uso")
	b.inspect("computer-timestamp")

	b.goTo("exports")
	b.pickChat("Marcos")
	b.press("Tamanho, zip")
	b.press("Tudo em um só zip")
	b.press("Pôr um carimbo")
	b.press("Assinar com")
	b.fill("#exports-password", password)
	b.reload()
	w.equal("the browser keeps the password", b.eval(`JSON.stringify([sessionStorage, localStorage, byId("exports-password").value]).includes("inventada")`), "false")
	b.press("Exportar")
	b.await(`document.querySelector("#exports-certificate[aria-invalid] ~ .problem")`)
	b.chooseIn("#exports-certificate", pfx)
	b.fill("#exports-password", "errada")
	b.press("Exportar")
	b.await(`document.querySelector("#exports-password[aria-invalid]:focus ~ .problem")`)
	b.inspect("exports-wrong-password")
	w.equal("asked of the authority so far", len(stamper.Received()), 0)
	b.fill("#exports-password", password)
	b.press("Exportar")
	b.sees("está pronta")
	b.press("Verificar")
	b.sees("Nada foi alterado")
	b.sees(authority.SignerName)
	w.equal("seals on an invented root", b.eval(`document.querySelectorAll("#exports-verdict > .note.warn").length`), "2")
	b.inspect("exports-signed")

	w.contains("the zip", w.run("verify", b.download("Baixar tudo", "*.zip"), "--ca", authority.Root().WriteCertificate(t)), authority.SignerName)
	b.press("um a um")
	w.contains("the PDF", w.poppler("pdfinfo", b.download(".pdf", "*.pdf")), "AcroForm")
	w.equal("files with the password", w.filesWith(password, ""), "")
	w.equal("the password is logged", strings.Contains(p.stderr.String(), password), false)
}
