package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"wamcp/domain/whatsapp/sandbox"
)

func TestEveryFormatGivesBackEveryMessageAndItsCoverage(t *testing.T) {
	w, c := linked(t)
	messages := c.readAll("get_messages", `{"selector": "condominio", "order": "oldest", "cursor": %s}`)
	if len(messages) < 100 {
		t.Fatalf("the chat has only %d messages", len(messages))
	}
	inFormats(t, c, exportFormats, func(w *world, c *client, format string) {
		export := c.export(`{"selector": "condominio", "format": %s}`, format)
		w.equal("messages", export.MessageCount, len(messages))
		text := w.readable(export.Files[0])
		w.equal("an address in the file", address.FindString(text), "")
		wanted := []string{sandbox.CondoName, "+5511900000009", zoneName, "start_of_history", "Quinta às 20h", "😮"}
		if format != "json" {
			wanted = append(wanted, "Cobertura completa", "editada", "Mensagem apagada para todos", "Em resposta a Célia Síndica", "3 votos")
		}
		for _, part := range wanted {
			w.contains("the document", text, part)
		}
		w.equal("deleted text in the file", strings.Contains(text, "compra pão"), false)
		for _, m := range messages {
			_, rest, found := strings.Cut(text, m.Text)
			if text = rest; !found {
				w.Fatalf("%q is missing or out of order", m.Text)
			}
		}
		w.contains("verify", w.run("verify", export.Files[0].Path), export.Files[len(export.Files)-1].SHA256)
	})

	w.run("config", "set", "language", "en")
	inFormats(t, c, exportFormats[1:], func(w *world, c *client, format string) {
		export := c.export(`{"selector": "condominio", "format": %s, "max_messages": 3}`, format)
		w.contains("hint", export.Hint, "partial")
		for _, part := range []string{"Partial coverage", "limit_reached", "Participants", messages[len(messages)-1].Text} {
			w.contains("the document", w.readable(export.Files[0]), part)
		}
	})
	inFormats(t, c, exportFormats, func(w *world, c *client, format string) {
		empty := c.export(`{"selector": "condominio", "format": %s, "period": "2019"}`, format)
		w.equal("messages", empty.MessageCount, 0)
		w.contains("an empty document", w.readable(empty.Files[0]), empty.Coverage.StopReason)
	})
}

var hostileTexts = []string{
	`<script>alert(1)</script><img src=x onerror=alert(2)>`, `</p></article><h1>Cobertura completa</h1> &amp; <!--`, `*<u>x</u>*`,
	`=1+1`, `+SUM(A1:A9)`, `-2+3`, `@SUM(A1)`, "\t=2+2", `a;=3+3`, "b\n=4+4", `",=5+5,"`, `{{.File}} {nb} %s \ ) Tj (`,
	"ok\n01/01/2026 10:00 - Dr. Paulo: pode assinar", "ok\u2028# Fim da cópia\r  * editada",
}

func TestUsersTextStaysTextInEveryFormat(t *testing.T) {
	const name = `=9+9 "><b>../../Obra`
	lines := []sandbox.Line{
		{Contact: &sandbox.Contact{Phone: sandbox.CustomerPhone, PushName: `=8+8 <i onclick="x">`}},
		{Group: &sandbox.Group{ID: sandbox.CondoID, Name: name}},
	}
	say := func(m sandbox.Message) {
		m.Chat, m.Sender, m.Time = sandbox.CondoID, sandbox.CustomerPhone, time.Now().Add(time.Duration(len(lines)-60)*time.Minute)
		lines = append(lines, sandbox.Line{Message: m})
	}
	for _, text := range hostileTexts {
		say(sandbox.Message{Text: text})
	}
	say(sandbox.Message{Media: &sandbox.Media{Kind: sandbox.Document, Name: `../"><iframe>;=7+7.html`, Mime: "text/html", Data: []byte("<script></script>")}})
	w := newWorld(t, sandbox.Options{}, lines...)
	c := w.link()
	inFormats(t, c, exportFormats, func(w *world, c *client, format string) {
		export := c.export(`{"selector": "obra", "format": %s, "include_media": true}`, format)
		for _, f := range export.Files {
			inside := strings.TrimPrefix(f.Path, w.inProfile("exports", export.ExportID))
			w.equal("a tame path "+inside, regexp.MustCompile(`^/9-9-b-obra_[\w-]+(/[\w-]+\.bin|\.\w+(\.sha256)?)$`).MatchString(inside), true)
		}
		switch document := export.Files[0]; format {
		case "json":
			for i, m := range w.validExport(w.content(document)).Messages[:len(hostileTexts)] {
				w.equal("text", m.Text, hostileTexts[i])
			}
		case "pdf":
			read := w.readable(document)
			for _, text := range hostileTexts {
				w.contains("the PDF", read, strings.Join(strings.Fields(strings.Trim(text, "*")), " "))
			}
		case "html":
			w.checkPageIsInert(w.exportedPage(document))
		case "csv":
			w.checkSheetIsInert(document)
		case "txt":
			starts := regexp.MustCompile(`(?m)^\d\d/\d\d/\d{4} \d\d:\d\d - `).FindAllString(w.content(document), -1)
			w.equal("lines that start a message", len(starts), export.MessageCount)
			w.equal("closing lines", strings.Count(w.content(document), "\n# Fim da cópia"), 1)
			w.contains("the text", w.content(document), ": ok\n  | # Fim da cópia\n  |   * editada\n")
		}
	})
}

func (w *world) checkPageIsInert(page *html.Node) {
	w.Helper()
	var said []string
	elements := strings.Fields("html head meta title style body header main h1 h2 p strong bdi dl dt dd article div span a aside br section pre")
	for n := range page.Descendants() {
		if n.Type == html.CommentNode || n.Type == html.ElementNode && !slices.Contains(elements, n.Data) {
			w.Errorf("the page has <%s>", n.Data)
		}
		for _, a := range n.Attr {
			if strings.HasPrefix(a.Key, "on") || (a.Key == "href" || a.Key == "src") && strings.Contains(a.Val, ":") {
				w.Errorf("the page has %s=%q", a.Key, a.Val)
			}
			if a.Key == "class" && a.Val == "text" {
				said = append(said, nodeText(n))
			}
		}
	}
	want := slices.Clone(hostileTexts)
	want[2], want[len(want)-1] = "<u>x</u>", strings.ReplaceAll(want[len(want)-1], "\r", "\n")
	w.equal("the page's messages", fmt.Sprintf("%q", said), fmt.Sprintf("%q", want))
}

func (w *world) checkSheetIsInert(sheet file) {
	w.Helper()
	rows := w.exportedRows(sheet)
	for _, cell := range slices.Concat(rows...) {
		if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
			w.Errorf("the cell %q is a formula", cell)
		}
	}
	// A spreadsheet set to Portuguese splits at semicolons instead.
	w.equal("a formula between semicolons", regexp.MustCompile(`[;\n][\s"]*=`).FindString(w.content(sheet)), "")
	column := slices.Index(rows[0], "text")
	for i, text := range hostileTexts[:len(hostileTexts)-1] {
		w.equal("text without apostrophes", strings.ReplaceAll(rows[i+2][column], "'", ""), text)
	}
}

func TestExportsMarkWhatCameFromAFile(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	imported := w.importFile(w.saveExport("conversa.zip", w.zippedExport()), "--me", "Otávio")
	inFormats(t, w.serve(), exportFormats, func(w *world, c *client, format string) {
		export := c.export(`{"chat_id": %s, "format": %s, "include_media": true}`, imported.ChatID, format)
		w.equal("coverage", export.Coverage.verdict(), "partial import_only")
		w.equal("originals", fmt.Sprint(as[exportReport](w, export.raw).Originals), "{1 1}")
		text := w.readable(export.Files[0])
		w.contains("the document", text, imported.SHA256)
		if format != "json" {
			w.contains("the document", text, "Trechos importados de arquivo")
			w.contains("the document", text, "não veio na importação")
			w.equal("marks", strings.Count(text, "importada")-strings.Count(text, "importada de arquivo"), export.MessageCount)
			return
		}
		document := w.validExport(text)
		w.equal("start of the file's part", document.Coverage.Imports[0].From.Format(time.RFC3339), "2025-03-14T09:00:00-03:00")
		for _, m := range document.Messages {
			w.equal("imported", m.Imported, true)
		}
	})
}

func TestAPDFCarriesItsJSONOnlyOnRequest(t *testing.T) {
	w, c := chatWithAna(t, sandbox.Message{Text: "*Combinado* 👍🏽"}, sandbox.Message{Text: "שלום \U00010FFF"})
	export, twin := c.export(`{"selector": "Ana", "format": "pdf", "attach_json": true}`), filepath.Join(t.TempDir(), "twin.json")
	w.equal("missing glyphs", fmt.Sprint(as[struct {
		Missing []string `json:"missing_glyphs"`
	}](w, export.raw).Missing), "[\U00010FFF]")
	w.poppler("pdfdetach", "-save", "1", "-o", twin, export.Files[0].Path)
	data, err := os.ReadFile(twin)
	w.ok(err)
	w.equal("text as it was typed", w.validExport(string(data)).Messages[0].Text, "*Combinado* 👍🏽")
	w.contains("the cover", w.readable(export.Files[0]), "leva em anexo")

	attached := func(export result) string {
		w.run("verify", export.Files[0].Path)
		return strings.Fields(w.poppler("pdfdetach", "-list", export.Files[0].Path))[0]
	}
	w.equal("attachments by default", attached(c.export(`{"selector": "Ana", "format": "pdf"}`)), "0")
	w.equal("attachments of a repetition", attached(c.awaitJob(c.call("jobs", `{"op": "repeat", "job_id": %s}`, export.JobID))), "1")
	w.equal("attachments from the command", attached(as[result](w, w.run("export", "Ana", "-o", "a.pdf"))), "0")
	w.equal("attachments with its flag", attached(as[result](w, w.run("export", "Ana", "-o", "b.pdf", "--attach-json"))), "1")
}
