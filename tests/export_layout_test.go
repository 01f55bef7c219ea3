package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

// keepForViewing copies a document to where screenshots go, if they are wanted.
func (w *world) keepForViewing(name string, document file) {
	if dir := os.Getenv("WAMCP_TEST_SCREENSHOTS"); dir != "" {
		w.ok(os.WriteFile(filepath.Join(dir, name+filepath.Ext(document.Path)), []byte(w.content(document)), 0o600))
	}
}

func TestTheLayoutOfADossierAccountsForEveryMessage(t *testing.T) {
	w, c := linked(t)
	whole := c.export(`{"selectors": ["Marcos", "condominio"]}`).MessageCount
	inFormats(t, c, exportFormats[1:], func(w *world, c *client, format string) {
		export := c.export(`{"selectors": ["Marcos", "condominio"], "query": "pagamento", "context": 1, "redact": ["phones"], "format": %s}`, format)
		w.keepForViewing("dossier", export.Files[0])
		text := w.readable(export.Files[0])
		for _, part := range []string{
			"Isto é uma seleção", "busca por “pagamento”", "Cópia com ocultação de dados", "Conversa 1 de 2", "Conversa 2 de 2", sandbox.CondoName,
			"sha256sum -c " + filepath.Base(export.Files[0].Path) + ".sha256",
		} {
			w.contains("the document", text, part)
		}
		w.equal("a claim that is not true", regexp.MustCompile(`Cobertura completa|número não disponível|anexos originais ficam`).FindString(text), "")
		omitted := 0
		for _, mark := range regexp.MustCompile(`([\d.]+) mensage(?:m|ns) omitidas? (?:antes|depois) da|escolhida · ([\d.]+)`).FindAllStringSubmatch(text, -1) {
			n, err := strconv.Atoi(strings.ReplaceAll(mark[1]+mark[2], ".", ""))
			w.ok(err)
			omitted += n
		}
		w.equal("messages shown and marked as omitted", export.MessageCount+omitted, whole)
	})

	chromium := findChromium(t)
	export := c.export(`{"selectors": ["Marcos", "condominio"], "query": "pagamento", "context": 1, "format": "html", "include_media": false}`)
	b := w.newTab(chromium)
	b.holdLikeAPhone()
	b.open("file://" + export.Files[0].Path)
	w.equal("the page's width", b.eval(`document.documentElement.scrollWidth`), "360")
	b.photograph("dossier-phone")
	b.preferScheme("dark")
	b.click(`#contents [href="#chat2"]`)
	b.await(`location.hash == "#chat2"`)
	w.equal("the chat that the contents lead to", b.eval(`document.querySelector(":target h2").innerText`), sandbox.CondoName)
	b.photograph("dossier-phone-dark")
}
