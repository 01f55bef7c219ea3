package tests

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
	"wamcp/tests/need"
)

// The invented clients of an invented accountant.
const (
	bakeryPhone       = "5511900000701"
	firstRobertoPhone = "5511900000702"
	otherRobertoPhone = "5511900000703"
	quietClientPhone  = "5511900000704"
)

func inventedInvoice(number int) []byte {
	return fmt.Appendf(nil, `<?xml version="1.0"?><nfeProc xmlns="http://www.portalfiscal.inf.br/nfe"><nNF>%d</nNF></nfeProc>`, number)
}

// lastDecember is a day of the latest December that has ended. One below 1 is in November.
func lastDecember(day int) time.Time {
	return time.Date(time.Now().In(zone).Year()-1, time.December, day, 10, 0, 0, 0, zone)
}

func decemberPeriod() string { return fmt.Sprint("dezembro de ", lastDecember(1).Year()) }

func sentDocument(chat string, day int, name string, data []byte) sandbox.Line {
	return sandbox.Line{Message: sandbox.Message{
		Chat: chat, Time: lastDecember(day), Media: &sandbox.Media{Kind: sandbox.Document, Mime: "application/octet-stream", Name: name, Data: data},
	}}
}

// accountantsOffice has four clients, two of one name and one who said nothing in December, and a status.
func accountantsOffice(t *testing.T, more ...sandbox.Line) (*world, *client) {
	t.Helper()
	lines := []sandbox.Line{
		{Contact: &sandbox.Contact{Phone: bakeryPhone, Name: "Padaria São João"}},
		{Contact: &sandbox.Contact{Phone: firstRobertoPhone, Name: "Roberto Almeida"}},
		{Contact: &sandbox.Contact{Phone: otherRobertoPhone, Name: "Roberto Almeida"}},
		{Contact: &sandbox.Contact{Phone: quietClientPhone, Name: "Zélia Quieta"}},
		saidAt(quietClientPhone, "até o ano que vem", lastDecember(-10)),
		sentDocument(bakeryPhone, -5, "novembro.xml", inventedInvoice(1)),
		sentDocument(bakeryPhone, 2, "nota.xml", inventedInvoice(2)),
		sentDocument(bakeryPhone, 3, "NOTA.xml", inventedInvoice(3)),
		sentDocument(bakeryPhone, 4, "sem extensão", inventedInvoice(4)),
		sentDocument(bakeryPhone, 5, "outra coisa", []byte("nada de mais")),
		sentDocument(bakeryPhone, 6, "extrato 529.982.247-25.pdf", []byte("%PDF-1.4 inventado")),
		{Message: sandbox.Message{Chat: bakeryPhone, Time: lastDecember(7), Media: &sandbox.Media{Kind: sandbox.Image, Data: sidewaysPhoto()}}},
		{Message: sandbox.Message{Chat: bakeryPhone, Time: lastDecember(8), Media: &sandbox.Media{Kind: sandbox.Sticker, Data: []byte("figurinha")}}},
		saidAt(firstRobertoPhone, "segue a nota do aluguel", lastDecember(9)),
		sentDocument(firstRobertoPhone, 10, `..\..\CON.xml`, inventedInvoice(5)),
		saidAt(otherRobertoPhone, "a senha é jabuticaba", lastDecember(11)),
		sentDocument(otherRobertoPhone, 12, "nota.xml", inventedInvoice(6)),
		saidAt(sandbox.StatusChat, "boas festas", ago(time.Hour)),
	}
	w := newWorld(t, sandbox.Options{AllHistory: true}, append(lines, more...)...)
	c := w.link()
	w.eventually("the names and the first sync", func() bool {
		named := c.call("list_chats", `{"query": "Roberto"}`).Chats
		return len(named) == 2 && c.call("status", `{}`).Sync.Pending == 0 && w.asked(listings) > 0
	})
	return w, c
}

// collected is an export with a folder for each chat.
type collected struct {
	result
	w *world
}

func (c *client) collect(format string, args ...any) collected {
	c.w.Helper()
	return collected{c.export(format, args...), c.w}
}

func (e collected) top() string { return filepath.Dir(e.Files[0].Path) }

// tree lists the files in the chats' folders, with DATE for the day of the export.
func (e collected) tree() string {
	var names []string
	e.w.ok(fs.WalkDir(os.DirFS(e.top()), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(name, "/") {
			names = append(names, name)
		}
		return err
	}))
	_, date, _ := strings.Cut(strings.TrimSuffix(filepath.Base(e.Files[0].Path), ".csv"), "_")
	return strings.ReplaceAll(strings.Join(names, " | "), "_"+date+".", "_DATE.")
}

// cells gives some columns of each row of one of the export's lists, by their headings.
func (e collected) cells(list int, headings ...string) (lines []string) {
	rows := e.w.exportedRows(e.Files[list])
	for _, row := range rows[1:] {
		var cells []string
		for _, heading := range headings {
			cells = append(cells, row[slices.Index(rows[0], heading)])
		}
		lines = append(lines, strings.Join(cells, ";"))
	}
	return lines
}

func (e collected) summary() string { return e.cells(0, "Observações")[0] }

func (e collected) passesSHA256Sum() {
	e.w.Helper()
	need.Program(e.w, "sha256sum")
	check := exec.Command("sha256sum", "--strict", "-c", filepath.Base(e.Files[len(e.Files)-1].Path))
	check.Dir = e.top()
	if out, err := check.CombinedOutput(); err != nil {
		e.w.Fatalf("sha256sum: %v %s", err, out)
	}
}

func TestDecembersXMLComeInAFolderForEachClient(t *testing.T) {
	gone := sentDocument(bakeryPhone, 1, "nota.xml", inventedInvoice(7))
	gone.Media.Expired = true
	w, c := accountantsOffice(t, gone)
	w.fault(sandbox.MediaGone, sandbox.Always)
	const asked = `{"all_chats": true, "format": "files", "extensions": [".XML"], "period": %s`

	preview := c.call("get_chat", asked+`, "dry_run": true}`, decemberPeriod())
	w.equal("the preview, with a file that only its content rules out", fmt.Sprint(preview.MessageCount, len(preview.Messages), len(preview.Chats)), "7 7 3")
	w.equal("what the preview downloaded or wrote", w.filesWith("nfeProc", "media", "exports"), "")

	export := c.collect(asked+`}`, decemberPeriod())
	const files = "Padaria São João/NOTA (3).xml | Padaria São João/nota (2).xml | Padaria São João/sem extensão.xml | "
	w.contains("the files, among which a missing one keeps its number", export.tree(), files)
	w.contains("the files", export.tree(), "/_.._CON.xml")
	w.contains("the second Roberto's folder", export.tree(), "Roberto Almeida (2)/")
	w.equal("the totals", fmt.Sprint(export.Coverage.Complete, as[exportReport](w, export.raw).Originals, strings.Count(export.tree(), "|")+1), "true {5 1} 5")
	w.equal("a download that the name ruled out", w.filesWith("%PDF-1.4 inventado", "media"), "")
	w.equal("a file that its content ruled out", w.filesWith("nada de mais", "exports"), "")
	export.passesSHA256Sum()
	w.run("verify", export.top())

	index := strings.Join(export.cells(0, "Conversa", "Remetente", "Nome original", "Arquivo", "Cobertura"), "\n")
	w.contains("the index", index, "Padaria São João;Padaria São João;NOTA.xml;Padaria São João/NOTA (3).xml;completa")
	w.contains("the summary", export.summary(), "Extensões: xml")
	w.equal("the missing", fmt.Sprint(export.cells(1, "Conversa", "Nome original", "Motivo")), "[Padaria São João;nota.xml;unavailable]")
	for _, line := range export.cells(0, "Arquivo", "SHA-256") {
		if name, hash, _ := strings.Cut(line, ";"); name != "" {
			w.contains("the manifest", w.content(export.Files[len(export.Files)-1]), hash+"  "+name+"\n")
		}
	}

	w.equal("a repetition", c.collect(asked+`}`, decemberPeriod()).tree(), export.tree())
	alone := c.collect(`{"selector": %s, "format": "files"}`, "+"+otherRobertoPhone).tree()
	w.contains("a chat by itself has the same folder", export.tree(), alone)
}

func TestFilesAreChosenByTypeSenderAndWords(t *testing.T) {
	w, c := accountantsOffice(t)
	photo := "Padaria São João/" + lastDecember(7).Format(time.DateOnly) + " 10h00m00 Foto.jpg"
	all := c.collect(`{"selector": "Padaria", "format": "files"}`).tree()
	w.contains("all the files", all, photo)
	w.contains("all the files", all, "outra coisa.bin")
	w.equal("stickers that nobody asked for", strings.Contains(all, "Figurinha"), false)
	w.contains("stickers", c.collect(`{"all_chats": true, "format": "files", "types": ["sticker"]}`).tree(), "Figurinha.webp")
	w.equal("photos", c.collect(`{"all_chats": true, "format": "files", "extensions": ["jpeg"]}`).tree(), photo)
	w.equal("one sender's", filepath.Base(c.collect(`{"all_chats": true, "format": "files", "sender": %s}`, "+"+otherRobertoPhone).tree()), "nota.xml")
	w.equal("the file after some words", filepath.Base(c.collect(`{"all_chats": true, "format": "files", "query": "aluguel", "context": 1}`).tree()), "_.._CON.xml")
	const limited = `{"selector": "Padaria", "format": "files", "extensions": [%s], "max_messages": 3}`
	only, cut := c.collect(limited, "pdf"), c.collect(limited, "xml")
	w.equal("a limit that only other files pass", fmt.Sprint(only.MessageCount, only.Coverage.Complete), "1 true")
	w.equal("a limit that the wanted ones pass", cut.Coverage.verdict(), "partial limit_reached")

	w.contains("no match", c.refuses("not_found", "get_chat", `{"all_chats": true, "format": "files", "extensions": ["ofx"]}`).Message, "no attachment matches")
	c.refuses("invalid_request", "get_chat", `{"all_chats": true, "format": "pdf", "extensions": ["xml"]}`)
	c.refuses("invalid_request", "get_chat", `{"all_chats": true, "format": "files", "extensions": ["xml, pdf"]}`)
	c.refuses("invalid_request", "get_chat", `{"all_chats": true, "format": "files", "include_media": false}`)
}

func TestAllChatsGivesAFolderForEachAndAnIndex(t *testing.T) {
	w, c := accountantsOffice(t)
	inFormats(t, c, exportFormats, func(w *world, c *client, format string) {
		export := c.collect(`{"all_chats": true, "format": %s, "period": %s, "include_media": false}`, format, decemberPeriod())
		const want = "Padaria São João/padaria-sao-joao_DATE.EXT | Roberto Almeida/roberto-almeida_DATE.EXT | Roberto Almeida (2)/roberto-almeida-2_DATE.EXT"
		w.equal("the documents", export.tree(), strings.ReplaceAll(want, "EXT", format))
		w.equal("the index", fmt.Sprint(export.cells(0, "Pasta", "Mensagens", "Cobertura")), "[;11;completa Padaria São João;7;completa Roberto Almeida;2;completa Roberto Almeida (2);2;completa]")
		w.contains("the summary", export.summary(), "Status e canais não entram")
		if text := w.readable(export.Files[1]); format != "json" {
			w.contains("a document's way to the manifest", text, filepath.Base(export.Files[4].Path))
		}
		export.passesSHA256Sum()
	})

	pages := c.collect(`{"all_chats": true, "format": "html", "period": %s}`, decemberPeriod())
	w.equal("attachments", fmt.Sprint(as[exportReport](w, pages.raw).Originals), "{9 0}")
	_, picture, _ := strings.Cut(w.content(pages.Files[1]), `<img src="`)
	picture, _, _ = strings.Cut(picture, `"`)
	shown, err := os.ReadFile(filepath.Join(filepath.Dir(pages.Files[1].Path), picture))
	w.ok(err)
	w.equal("a page has its photo", slices.Equal(shown, sidewaysPhoto()), true)
	w.run("verify", pages.top())

	chosen := c.collect(`{"all_chats": true, "format": "txt", "query": "jabuticaba"}`)
	w.equal("a selection", fmt.Sprint(chosen.cells(0, "Mensagens", "Cobertura"), chosen.Coverage.verdict()), "[1;seleção 1;seleção]partial selection")
	w.contains("its rule", chosen.summary(), "jabuticaba")
	c.refuses("not_found", "get_chat", `{"all_chats": true, "query": "pitanga"}`)

	empty := c.collect(`{"all_chats": true, "period": "janeiro de 2015"}`)
	w.equal("a period with nothing", fmt.Sprint(empty.cells(0, "Mensagens"), empty.tree()), "[0]")

	copied := filepath.Join(t.TempDir(), "ano")
	w.run("export", "--all-chats", "--format", "files", "-o", copied)
	w.run("verify", copied)
}

func TestAllChatsAsksThePhoneAndNamesTheChatsThatStayPartial(t *testing.T) {
	w, c := shallowShop(t, customersOf(3, 30)...)
	period := ago(25*24*time.Hour).In(zone).Format(time.DateOnly) + " a " + ago(20*24*time.Hour).In(zone).Format(time.DateOnly)
	const asked = `{"all_chats": true, "format": "txt", "period": %s, "backfill": %s, "max_seconds": %s}`
	verdicts := func(export collected) string {
		return fmt.Sprint(export.cells(0, "Conversa", "Cobertura", "Motivo")[1:])
	}

	unasked := c.collect(asked, period, false, 60)
	w.equal("chats with no message here", verdicts(unasked)+unasked.tree(), "[C0;parcial;not_backfilled C1;parcial;not_backfilled C2;parcial;not_backfilled]")
	w.contains("the summary", unasked.summary(), "Conversas com cobertura parcial: 3 de 3.")
	w.contains("the result", unasked.raw, `"chats_lacking":{"count":3,"of":3`)
	w.contains("no match in a partial archive", c.refuses("not_found", "get_chat", `{"all_chats": true, "format": "files", "backfill": false}`).Hint, "lacks part of the period")
	w.equal("offline", verdicts(w.serve("--offline").collect(asked, period, true, 60)), "[C0;parcial;offline C1;parcial;offline C2;parcial;offline]")

	w.fault(sandbox.PhoneSilent, sandbox.Always)
	w.equal("out of time", verdicts(c.collect(asked, period, true, 1)), "[C0;parcial;time_budget C1;parcial;time_budget C2;parcial;time_budget]")
	before := w.phoneRequests()
	go func() {
		_, _ = c.send(w.Context(), "get_chat", request(`{"request": `+asked+`}`, period, true, 60)) // the test follows the job
	}()
	w.eventually("the phone to be asked", func() bool { return w.phoneRequests() > before })
	running := as[struct{ Jobs []result }](w, c.call("jobs", `{}`).raw).Jobs[0]
	cancelled := c.awaitJob(c.call("jobs", `{"op": "cancel", "job_id": %s}`, running.JobID))
	w.equal("cancelled", verdicts(collected{cancelled, w}), "[C0;parcial;cancelled C1;parcial;cancelled C2;parcial;cancelled]")

	w.fault(sandbox.Clear, 0)
	whole := c.collect(asked, period, true, 60)
	w.equal("after asking", fmt.Sprint(whole.Coverage.verdict(), whole.MessageCount), "complete period_covered18")
}

func TestAllChatsTellsNothingOfThoseOutsideReadAllow(t *testing.T) {
	w, c := accountantsOffice(t)
	earlier := c.collect(`{"all_chats": true, "format": "txt"}`)
	w.run("config", "set", "read_allow", c.call("get_messages", `{"selector": %s}`, "+"+otherRobertoPhone).Chat.ID)
	c.refuses("forbidden", "jobs", `{"op": "get", "job_id": %s}`, earlier.JobID)

	export := c.collect(`{"all_chats": true, "format": "txt"}`)
	w.equal("the folder, with no number that tells of a namesake", export.tree(), "Roberto Almeida/roberto-almeida_DATE.txt")
	w.contains("the summary", export.summary(), "limitou as conversas")
	for _, outside := range []string{"Padaria", "Zélia", firstRobertoPhone[5:]} {
		w.equal(outside, fmt.Sprint(strings.Contains(export.raw, outside), w.filesWith(outside, "exports/"+export.ExportID)), "false")
	}
}

func TestAPurgeRemovesTheCollectionsThatHoldItsMessages(t *testing.T) {
	w, c := accountantsOffice(t)
	w.run("config", "set", "send_interval", "0s")
	documents := c.collect(`{"all_chats": true, "format": "txt"}`).result
	invoices := c.collect(`{"all_chats": true, "format": "files", "extensions": ["xml"]}`).result
	photos := c.collect(`{"all_chats": true, "format": "files", "types": ["image"]}`).result
	kept := func() string { return fmt.Sprint(w.hasExport(documents), w.hasExport(invoices), w.hasExport(photos)) }

	c.perform(`{"kind": "purge_local", "query": "jabuticaba"}`)
	w.equal("after a text is purged", kept(), "false true true")
	c.perform(`{"kind": "purge_local", "contact": %s}`, "+"+otherRobertoPhone)
	w.equal("after a client is erased", kept(), "false false true")
}

func TestACollectionsNamesAndIndexAreRedacted(t *testing.T) {
	const stranger = "5511900000705"
	w, c := accountantsOffice(t, sentDocument(stranger, 13, "Padaria São João.xml", inventedInvoice(8)))
	for _, hidden := range []string{`"redact": ["cpf"]`, `"redact_people": ["Padaria São João"]`, `"redact_text": ["Almeida"], "include_media": false`} {
		refusal := c.refuses("invalid_request", "get_chat", `{"all_chats": true, "format": "files", `+hidden+`}`)
		w.contains(hidden, refusal.Message, "files cannot be redacted")
		w.contains(hidden, refusal.Hint, "include_media true")
	}
	for _, format := range []string{"files", "txt"} {
		export := c.collect(`{"all_chats": true, "format": %s, "include_media": %s, "redact": ["phones", "cpf"], "redact_people": ["Padaria São João"], "redact_text": ["Almeida"]}`,
			format, format == "files")
		for _, removed := range []string{"Padaria", "São João", "sao-joao", "Almeida", "529.982", "0000-070", "90000070", sandbox.OwnerPhone[5:]} {
			w.equal(format+" with "+removed, w.filesWith(removed, "exports/"+export.ExportID), "")
		}
		w.contains("the folders", export.tree(), "Pessoa ")
		w.contains("the summary", export.summary(), "[CPF]: 1 vez")
		export.passesSHA256Sum()
	}
}

func TestAnImportedChatCountsOnlyIfTheCollectionHasSomethingOfIt(t *testing.T) {
	w, c := accountantsOffice(t)
	w.importFile(w.saveExport("Conversa do WhatsApp com Lúcia Prado.txt", []byte(exportedChat)), "--me", "Otávio")
	const asked = `{"all_chats": true, "format": "txt", "period": %s}`
	idle := c.collect(asked, decemberPeriod())
	w.equal("the account's December", idle.Coverage.verdict(), "complete period_covered")
	w.contains("its index", fmt.Sprint(idle.cells(0, "Mensagens", "Cobertura", "Motivo")), " 0;parcial;import_only")
	w.contains("its summary", idle.summary(), "Uma conversa importada de arquivo, sem nada para exportar, não conta")
	w.equal("a month of which the file has a part", c.collect(asked, "março de 2025").Coverage.verdict(), "partial import_only")
}
