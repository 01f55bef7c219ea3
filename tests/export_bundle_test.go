package tests

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

// sidewaysPhoto is stored 1600 wide and 800 high, with the EXIF mark of a phone that was held upright.
func sidewaysPhoto() []byte {
	var photo bytes.Buffer
	if err := jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 1600, 800)), nil); err != nil {
		panic(err)
	}
	const exif = "\xFF\xE1\x00\x22Exif\x00\x00MM\x00\x2A\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	return slices.Insert(photo.Bytes(), 2, []byte(exif)...)
}

func TestIncludeMediaBundlesTheOriginalsAndNamesTheMissing(t *testing.T) {
	sent := []*sandbox.Media{
		{Kind: sandbox.Image, Data: sidewaysPhoto()},
		{Kind: sandbox.Voice, Data: []byte("a voice note")},
		{Kind: sandbox.Image, Data: []byte("a damaged photo")},
		{Kind: sandbox.Video, Data: []byte("gone from the phone too"), Expired: true},
	}
	w, c := chatWithAna(t, sandbox.Message{Media: sent[0]}, sandbox.Message{Media: sent[1]}, sandbox.Message{Media: sent[2]}, sandbox.Message{Media: sent[3]})
	w.fault(sandbox.MediaGone, sandbox.Always)
	w.equal("files without media", len(c.export(`{"selector": "Ana", "format": "html", "include_media": false}`).Files), 2)
	w.contains("offline", w.readable(w.serve("--offline").export(`{"selector": "Ana", "format": "html"}`).Files[0]), "não havia conexão")

	inFormats(t, c, exportFormats, func(w *world, c *client, format string) {
		export := c.export(`{"selector": "Ana", "format": %s, "include_media": true}`, format)
		w.equal("originals", fmt.Sprint(as[exportReport](w, export.raw).Originals), "{3 1}")
		w.contains("hint", export.Hint, ".missing.csv")
		w.contains("the list of the missing", fmt.Sprint(w.exportedRows(export.Files[1])[1:]), "unavailable")
		document, text := export.Files[0], w.readable(export.Files[0])
		var paths []string
		for i, original := range export.Files[2:5] {
			w.equal("original", w.content(original), string(sent[i].Data))
			paths = append(paths, strings.TrimPrefix(original.Path, filepath.Dir(document.Path)+"/"))
			w.contains("the document", text, paths[i])
		}
		switch format {
		case "json":
			w.equal("why the video is missing", w.validExport(text).Messages[3].FileMissing, "unavailable")
			return
		case "html":
			w.contains("the page", w.content(document), `<img src="`+paths[0]+`"`)
			w.contains("the page", w.content(document), `<audio src="`+paths[1]+`" controls`)
		case "pdf":
			pictures := regexp.MustCompile(`image +(\d+) +(\d+)`).FindAllString(w.poppler("pdfimages", "-list", document.Path), -1)
			w.equal("pictures", fmt.Sprint(strings.Fields(strings.Join(pictures, " "))), "[image 360 720]")
		}
		w.contains("the document", text, "Arquivo não incluído: não pôde ser baixado")
	})
}

func TestMaxPartMBGivesNumberedVolumes(t *testing.T) {
	messages, random := make([]sandbox.Message, 300), rand.New(rand.NewPCG(6, 6))
	for i := range messages {
		messages[i].Text = fmt.Sprintf("pedido%03d", i+1)
		for range 10 + i/10 { // later ones are longer, so that a size cannot be guessed from the one before
			messages[i].Text += fmt.Sprintf(" %x", random.Uint32())
		}
	}
	w, c := chatWithAna(t, messages...)
	inFormats(t, c, exportFormats, func(w *world, c *client, format string) {
		limit := map[bool]int{false: 30_000, true: 130_000}[format == "pdf"]
		export := c.export(`{"selector": "Ana", "format": %s, "max_part_mb": %s}`, format, float64(limit)/1e6)
		volumes := as[exportReport](w, export.raw).Volumes
		if volumes < 2 || volumes != len(export.Files)-1 {
			w.Fatalf("%d volumes: %s", volumes, export.raw)
		}
		var found []string
		for i, volume := range export.Files[:volumes] {
			w.equal("fits", volume.Bytes <= limit, true)
			w.contains("name", volume.Path, fmt.Sprintf("_vol%03d.%s", i+1, format))
			text := w.readable(volume)
			w.contains("each volume", text, export.Coverage.StopReason)
			if format == "json" {
				document := w.validExport(text)
				w.equal("place", fmt.Sprint(document.Volume, document.Messages[0].Number), fmt.Sprintf("{%d 300} %d", i+1, len(found)+1))
			} else {
				w.contains("each volume", text, fmt.Sprintf("%d · mensagens nº %d a", i+1, len(found)+1))
			}
			found = append(found, regexp.MustCompile(`pedido\d{3}`).FindAllString(text, -1)...)
		}
		w.equal("messages, in order and once each", fmt.Sprint(len(found), slices.IsSorted(found), len(slices.Compact(found))), "300 true 300")
	})

	c.refuses("too_large", "get_chat", `{"selector": "Ana", "format": "pdf", "max_part_mb": 0.01}`)
	failed := c.call("jobs", `{"job_id": %s}`, as[struct{ Jobs []result }](w, c.call("jobs", `{"limit": 1}`).raw).Jobs[0].JobID)
	w.equal("a limit that nothing fits", failed.Status+" "+as[exportReport](w, failed.raw).Failure.Code, "failed too_large")
	drafts, err := filepath.Glob(w.inProfile("exports", ".*"))
	w.ok(err)
	w.equal("drafts left", len(drafts), 0)
	c.refuses("invalid_request", "get_chat", `{"selector": "Ana", "max_part_mb": -1}`)

	w.run("export", "Ana", "--max-part-mb", "0.03", "-o", "out/pedidos.txt")
	second := filepath.Join(filepath.Dir(w.dataDir), "out", "pedidos_vol002.txt")
	w.run("verify", second)
	w.ok(os.Remove(second))
	w.contains("verify", w.try("verify", "out/pedidos_vol001.txt").stdout, "MISSING pedidos_vol002.txt")
}

func TestAVeryLongChatComesInVolumesUnasked(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	var chat strings.Builder
	for i := range 10_001 {
		fmt.Fprintf(&chat, "14/03/2025 %02d:%02d - Lúcia: item%d\n", i/600, i/10%60, i+1)
	}
	w.importFile(w.saveExport("Conversa do WhatsApp com Lúcia.txt", []byte(chat.String())))
	inFormats(t, w.serve(), []string{"pdf", "html"}, func(w *world, c *client, format string) {
		export := c.export(`{"selector": "Lúcia", "format": %s}`, format)
		w.equal("volumes", as[exportReport](w, export.raw).Volumes, 2)
		for _, part := range []string{"item10001", "nº 10001", "Fim da cópia · 10.001 mensagens · 2 volumes"} {
			w.contains("the last volume", w.readable(export.Files[1]), part)
		}
	})
}
