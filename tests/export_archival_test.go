package tests

import (
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
	"wamcp/tests/verapdf"
)

func TestEveryKindOfPDFIsPDFA(t *testing.T) {
	verapdf.Need(t)
	heic, sticker := iPhonePhotoAndSticker(t)
	messages := append([]sandbox.Message{
		{Text: "O aluguel 🏡👨‍👩‍👧‍👦 vence dia 10. Meu CPF é 529.982.247-25 e o fone, (11) 90000-0001"},
		{Text: "مرحبا بالعالم 10 Zoom שלום עולם ไทย 你好 \U0010FFFD \u0378 a\uFEFF😀\uFFFE"},
		{Text: "Foto do aluguel", Media: &sandbox.Media{Kind: sandbox.Image, Data: sidewaysPhoto()}},
		{Media: &heic}, {Media: &sticker},
	}, longMessages(400)...)
	w, c := chatWithAna(t, messages...)
	w.deliver(sandbox.Message{Chat: brunoPhone, Time: time.Now(), Text: "E o aluguel? 🙏"})
	c.settle()

	var paths []string
	export := func(fields string) exportReport {
		made := c.export(`{"format": "pdf", "backfill": false, ` + fields + `}`)
		for _, f := range made.Files {
			if strings.HasSuffix(f.Path, ".pdf") {
				paths = append(paths, f.Path)
			}
		}
		return as[exportReport](w, made.raw)
	}
	const both = `"selectors": ["Ana", "+` + brunoPhone + `"]`
	w.equal("photos", export(`"selector": "Ana", "include_media": true, "attach_json": true`).Originals.Included, 3)
	w.equal("several volumes", export(`"selector": "Ana", "max_part_mb": 0.1`).Volumes > 1, true)
	export(both + `, "attach_json": true, "max_messages": 20`)
	export(both + `, "query": "aluguel", "include_media": true`)
	export(`"selector": "Ana", "query": "aluguel", "redact": ["phones", "cpf"], "redact_people": ["Ana"], "attach_json": true`)

	verapdf.Check(t, paths...)
	for _, path := range paths {
		w.runInFolder("", "qpdf", "--check", path)
	}
}
