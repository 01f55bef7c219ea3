package tests

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/makiuchi-d/gozxing"
	"github.com/makiuchi-d/gozxing/qrcode"
	"golang.org/x/text/encoding/charmap"

	"wamcp/domain/whatsapp/sandbox"
	"wamcp/tests/need"
)

// The papers here are invented.
const (
	boletoLine = "99990.00004 00000.000000 00000.006882 7 00000000068800"
	pixCharge  = "00020126380014br.gov.bcb.pix0116loja@example.com5204000053039865405150.55802BR5915Bolos da Renata6009SAO PAULO62120508PEDIDO426304FE34"
)

type withPapers struct {
	MessageID string `json:"message_id"`
	Sender    string
	Documents []struct {
		Kind, Amount string
		Valid        *bool
		Flags        []string
		FirstSent    struct {
			MessageID string `json:"message_id"`
		} `json:"first_sent"`
	}
}

func (m withPapers) String() string {
	words := []string{m.Sender}
	for _, d := range m.Documents {
		if words = append(words, d.Kind, d.Amount); d.Valid != nil {
			words = append(words, fmt.Sprint(*d.Valid))
		}
		words = append(words, d.Flags...)
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// papersIn describes the messages of a result or an export.
func (w *world) papersIn(raw string) string {
	w.Helper()
	var all []string
	for _, m := range as[struct{ Messages []withPapers }](w, raw).Messages {
		all = append(all, m.String())
	}
	return strings.Join(all, " | ")
}

// noonOf is noon of some days ago, in the owner's zone.
func noonOf(w *world, daysAgo int) time.Time {
	zone, err := time.LoadLocation(zoneName)
	w.ok(err)
	year, month, day := time.Now().In(zone).Date()
	return time.Date(year, month, day-daysAgo, 12, 0, 0, 0, zone)
}

// pixReceipt is the text of a receipt. A serial sets its ID apart.
func pixReceipt(amount string, at time.Time, serial int) string {
	return fmt.Sprintf("Comprovante de Pix\n%s\nValor: R$ %s\nTarifa: R$ 1,50\nDe: Cliente Inventado\nPara: Renata Campos\nID da transação\nE99999999%sk%010d\n",
		at.Format("02/01/2006 15:04"), amount, at.UTC().Format("200601021504"), serial)
}

// pictureOf is a JPEG of some lines of print.
func (w *world) pictureOf(text string) *sandbox.Media {
	page := image.NewGray(image.Rect(0, 0, 900, 100*strings.Count(text, "\n")))
	for i, line := range strings.Split(strings.TrimSpace(text), "\n") {
		strip, err := jpeg.Decode(bytes.NewReader(w.photoOf(line)))
		w.ok(err)
		draw.Draw(page, strip.Bounds().Add(image.Pt(0, 100*i)), strip, image.Point{}, draw.Src)
	}
	return w.asPicture(page)
}

func (w *world) asPicture(picture image.Image) *sandbox.Media {
	var file bytes.Buffer
	w.ok(jpeg.Encode(&file, picture, nil))
	return &sandbox.Media{Kind: sandbox.Image, Data: file.Bytes()}
}

// printedPDF has one page with some lines of text.
func (w *world) printedPDF(text string) *sandbox.Media {
	var shown strings.Builder
	for line := range strings.Lines(text) {
		encoded, err := charmap.Windows1252.NewEncoder().String(strings.TrimSpace(line))
		w.ok(err)
		fmt.Fprintf(&shown, " <%x> '", encoded)
	}
	content := "BT /F 12 Tf 20 TL 50 780 Td" + shown.String()
	file, table := "%PDF-1.4\n", ""
	for i, object := range []string{
		"<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Count 1/Kids[3 0 R]>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>>>",
		fmt.Sprintf("<</Length %d>>\nstream\n%s ET\nendstream", len(content)+len(" ET"), content),
	} {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	file += fmt.Sprintf("xref\n0 5\n0000000000 65535 f \n%strailer<</Size 5/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", table, len(file))
	return new(documentFile("doc.pdf", "application/pdf", file))
}

// shopWith links an account that has three customers and some messages.
func shopWith(t *testing.T, messages func(*world) []sandbox.Message) (*world, *client) {
	var lines []sandbox.Line
	for number, name := range map[string]string{bakery: "Padaria", garage: "Oficina", florist: "Floricultura"} {
		lines = append(lines, sandbox.Line{Contact: &sandbox.Contact{Phone: number, Name: name}},
			sandbox.Line{Message: sandbox.Message{Chat: number, Text: "Bom dia", Time: time.Now().AddDate(0, -1, 0)}})
	}
	w := newWorld(t, sandbox.Options{AllHistory: true}, lines...)
	c := w.link()
	for _, m := range messages(w) {
		w.deliver(m)
	}
	c.settle()
	return w, c
}

// "Quem mandou comprovante esta semana, e de quanto?"
func TestWhoSentAReceiptAndOfHowMuch(t *testing.T) {
	if testing.Short() {
		t.Skip("PDFium takes seconds to compile")
	}
	if languages, _ := exec.Command("tesseract", "--list-langs").Output(); !bytes.Contains(languages, []byte("\npor\n")) {
		need.Missing(t, "it needs tesseract with Portuguese, which is not installed")
	}
	w, c := shopWith(t, func(w *world) []sandbox.Message {
		photo := w.pictureOf(pixReceipt("150,00", noonOf(w, 3), 1))
		code, err := qrcode.NewQRCodeWriter().Encode(pixCharge, gozxing.BarcodeFormat_QR_CODE, 500, 500, nil)
		w.ok(err)
		return []sandbox.Message{
			{Chat: bakery, Media: photo, Time: noonOf(w, 3)},
			{Chat: garage, Media: w.printedPDF(pixReceipt("1.250,00", noonOf(w, 2), 2)), Time: noonOf(w, 2)},
			{Chat: garage, Media: w.asPicture(code), Time: noonOf(w, 2).Add(time.Hour)},
			{Chat: florist, Text: "já mando o comprovante do Pix de R$ 150,00", Time: noonOf(w, 2)},
			{Chat: florist, Media: photo, Time: noonOf(w, 1)},
		}
	})
	const question = `{"has": ["pix_receipt"], "period": "últimos 7 dias", "read_attachments": true}`
	answer := c.call("find", question)
	if *as[searched](w, answer.raw).Unread > 0 { // the first call's time ran out
		answer = c.call("find", question)
	}
	w.equal("the answer", w.papersIn(answer.raw), "Floricultura pix_receipt 150.00 other_date sent_before | Oficina pix_receipt 1250.00 | Padaria pix_receipt 150.00")
	w.contains("the hint", answer.Hint, "does not prove")
	w.contains("a picture's QR code", w.papersIn(c.call("find", `{"has": ["pix"], "selector": "Oficina"}`).raw), "Oficina pix 150.50 true |")
}

func TestAWeeksReceiptsComeInOneAnswer(t *testing.T) {
	const count = 20
	w, c := shopWith(t, func(w *world) (all []sandbox.Message) {
		for i := range count {
			text := pixReceipt("10,00", noonOf(w, 1), i) + strings.Repeat("Ouvidoria do Banco Inventado, em dias úteis.\n", 12)
			all = append(all, sandbox.Message{Chat: bakery, Media: new(documentFile("a.txt", "text/plain", text)), Time: noonOf(w, 1)})
		}
		return all
	})
	const question = `{"has": ["pix_receipt"], "period": "últimos 7 dias", "read_attachments": true, "format": %s}`
	w.equal("in rows", strings.Count(w.papersIn(c.call("find", question, "rows").raw), "pix_receipt 10.00"), count)
	w.equal("in lines", strings.Count(c.call("find", question, "lines").raw, "pix_receipt amount 10.00"), count)
}

func TestARepeatedReceiptIsFlaggedWithinWhatMayBeRead(t *testing.T) {
	w, c := shopWith(t, func(w *world) []sandbox.Message {
		noon := noonOf(w, 1)
		text := pixReceipt("80,00", noon, 1)
		noID := new(documentFile("a.txt", "text/plain", "Comprovante de Pix\nValor: R$ 5,00\nDe: Ana\nPara: Renata"))
		return []sandbox.Message{
			{Chat: bakery, Text: text, Time: noon},
			{Chat: garage, Media: new(documentFile("a.txt", "text/plain", strings.Replace(text, "k0000", "k00\n00", 1))), Time: noon.Add(time.Minute)},
			{Chat: garage, Media: noID, Time: noon.Add(2 * time.Minute)},
			{Chat: garage, Media: noID, Time: noon.Add(3 * time.Minute)},
			{Chat: bakery, Media: new(voiceNote(1)), Time: noon.Add(4 * time.Minute)},
		}
	})
	const question = `{"has": "pix", "order": "oldest", "read_attachments": true}`
	const inGarage = "Oficina pix_receipt 80.00%s | Oficina pix_receipt 5.00 | Oficina pix_receipt 5.00 sent_before"
	found := c.call("find", question)
	w.equal("flags", w.papersIn(found.raw), "Padaria pix_receipt 80.00 | "+fmt.Sprintf(inGarage, " sent_before"))
	w.equal("unread, since no voice note is a receipt", *as[searched](w, found.raw).Unread, 0)
	original, repeat := found.Messages[0].ID, found.Messages[1].ID
	w.equal("in full", as[struct{ Message withPapers }](w, c.call("get_message", byMessage, repeat).raw).Message.Documents[0].FirstSent.MessageID, original)
	w.equal("understood", fmt.Sprint(as[struct{ Results []withPapers }](w, c.call("understand", byMessage, repeat).raw).Results), "[pix_receipt 80.00 sent_before]")
	w.contains("in lines", c.call("get_messages", `{"selector": "Oficina", "format": "lines"}`).raw, "pix_receipt sent_before amount 80.00")

	exported, err := os.ReadFile(c.export(`{"selector": "Oficina", "format": "json"}`).Files[0].Path)
	w.ok(err)
	w.equal("an export, which tells of no other chat", w.papersIn(string(exported)), "Oficina | "+fmt.Sprintf(inGarage, ""))
	excerpt := w.content(c.export(`{"message_ids": [%s]}`, found.Messages[3].ID).Files[0])
	w.equal("an excerpt, which tells of no other message", w.papersIn(excerpt), "Oficina pix_receipt 5.00 not_compared")

	w.run("config", "set", "read_allow", "Oficina")
	w.equal("with the first one hidden", w.papersIn(c.call("find", question).raw), fmt.Sprintf(inGarage, ""))
}

func TestHasGoesWithEveryOtherField(t *testing.T) {
	w, c := shopWith(t, func(w *world) []sandbox.Message {
		all := []sandbox.Message{
			{Chat: bakery, Text: "aluguel " + boletoLine},
			{Chat: bakery, Text: "aluguel atrasado"},
			{Chat: garage, Text: "luz!!! " + strings.Replace(boletoLine, "68800", "98800", 1)},
			{Chat: garage, Text: "CNPJ 7K.Z4M.2QX/0001-77"},
			{Chat: garage, Text: "Rua das Flores, 120"},
			{Chat: florist, Media: new(documentFile("a.txt", "text/plain", strings.Repeat("Cláusula. ", 500)+boletoLine))},
		}
		for i := range all {
			all[i].Time = noonOf(w, 2).Add(time.Duration(i) * time.Minute)
		}
		return all
	})
	const rent, power, contract = "Padaria boleto 688.00 true", "Oficina boleto false", "Floricultura boleto 688.00 true"
	first := c.call("find", `{"has": ["boleto"]}`)
	w.equal("before the file is read", fmt.Sprint(w.papersIn(first.raw), *as[searched](w, first.raw).Unread), power+" | "+rent+"1")
	w.equal("without", namesOfAbsent(as[searched](w, c.call("find", `{"has": ["boleto"], "without": true}`).raw).Chats), "Floricultura+file")
	for _, step := range [][2]string{
		{`"has": ["boleto"], "read_attachments": true`, contract + " | " + power + " | " + rent},
		{`"has": ["boleto"], "query": "aluguel"`, rent},
		{`"has": ["boleto"], "query": "aluguel atrasado"`, rent},
		{`"has": ["boleto"], "query": "!!!"`, power},
		{`"has": ["cnpj"], "query": "!!!"`, ""},
		{`"has": ["boleto"], "senders": ["Padaria", "Floricultura"], "order": "oldest"`, rent + " | " + contract},
		{`"has": ["boleto"], "scope": "files"`, contract},
		{`"has": ["boleto"], "kind": "group"`, ""},
		{`"has": ["boleto"], "period": "hoje"`, ""},
		{`"has": ["cnpj", "address"], "kind": "direct"`, "Oficina | Oficina"},
	} {
		w.equal(step[0], w.papersIn(c.call("find", "{"+step[0]+"}").raw), step[1])
	}
	w.equal("page by page", len(c.readAll("find", `{"has": ["boleto", "cnpj"], "limit": 1, "cursor": %s}`)), 4)
	c.refuses("invalid_request", "find", `{"has": ["boleto"], "scope": "chats", "query": "Padaria"}`)
	c.refuses("invalid_request", "find", `{"has": ["cheque"]}`)

	mark := as[struct{ Mark string }](w, c.call("find", `{"since": "now"}`).raw).Mark
	w.deliver(sandbox.Message{Chat: bakery, Text: "bom dia"})
	w.deliver(sandbox.Message{Chat: bakery, Text: pixCharge})
	c.settle()
	w.equal("since", w.papersIn(c.call("find", `{"has": ["pix"], "since": %s}`, mark).raw), "Padaria pix 150.50 true")

	w.run("config", "set", "read_allow", "Oficina")
	w.equal("under read_allow", w.papersIn(c.call("find", `{"has": ["boleto"]}`).raw), power)
}
