package tests

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/domain/whatsapp/sandbox"
	"wamcp/tests/authority"
)

const (
	filingGroup = "120363000000000191@g.us"
	// filingRent asks for what Marcos said about the rent, in his chat and in the group.
	filingRent = `"selectors": ["Marcos", "Prédio"], "sender": "Marcos", "query": "aluguel"`
)

// filingAccount is an invented account: a landlord who writes in his own chat and in a group, and two clients who send invoices.
func filingAccount(t *testing.T, more ...sandbox.Line) (*world, *client) {
	t.Helper()
	const marcos, ana = sandbox.MarcosPhone, sandbox.AnaLimaPhone
	lines := []sandbox.Line{
		{Contact: &sandbox.Contact{Phone: marcos, Name: sandbox.MarcosName}},
		{Group: &sandbox.Group{ID: filingGroup, Name: "Prédio Aurora", Members: []string{marcos, ana}}},
	}
	for i, m := range []sandbox.Message{
		{Chat: marcos, Text: "O aluguel sobe para R$ 3.400. Dúvidas: (11) 98765-4321"},
		{Chat: marcos, FromMe: true, Text: "Não concordo com esse aluguel"},
		{Chat: marcos, Text: "Bom fim de semana"},
		{Chat: filingGroup, Sender: ana, Text: "Meu aluguel também subiu"},
		{Chat: filingGroup, Sender: marcos, Text: "Os aluguéis vencem no dia 5, sem falta"},
	} {
		m.Time = ago(time.Duration(30-i) * time.Minute)
		lines = append(lines, sandbox.Line{Message: m})
	}
	return sender(t, append(lines, more...)...)
}

func filingInvoice(chat, name, content string, at time.Time) sandbox.Line {
	return sandbox.Line{Message: sandbox.Message{Chat: chat, Time: at, Media: new(documentFile(name, "text/xml", content))}}
}

// filingInvoices are two files of one name, from two chats.
func filingInvoices() []sandbox.Line {
	return []sandbox.Line{
		filingInvoice(sandbox.AnaLimaPhone, "nota nº 7 #1 100%.xml", "<nota>de Ana</nota>", ago(10*time.Minute)),
		filingInvoice(brunoPhone, "nota nº 7 #1 100%.xml", "<nota>de Bruno</nota>", ago(9*time.Minute)),
	}
}

// inThreeCalls makes an export as an assistant would, and fails if that takes more than three calls.
func (c *client) inThreeCalls(format string, args ...any) result {
	c.w.Helper()
	job := c.call("get_chat", format, args...)
	for calls := 1; job.Status == "running" && calls < 3; calls++ {
		job = c.call("jobs", `{"op": "wait", "job_id": %s}`, job.JobID)
	}
	if job.Status != "done" {
		c.w.Fatalf("after three calls: %s", job.raw)
	}
	return job
}

func (w *world) filingLacks(what, text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			w.Errorf("%s has %q: %s", what, part, text)
		}
	}
}

func TestFilingWhatMarcosSaidAboutTheRent(t *testing.T) {
	w, c := filingAccount(t)
	export := c.inThreeCalls(`{` + filingRent + `, "redact": ["phones"], "format": "pdf"}`)
	w.equal("messages, chats and complete", fmt.Sprint(export.MessageCount, len(export.Chats), export.Coverage.Complete), "2 2 false")
	read := w.readable(export.Files[0])
	for _, part := range []string{"O aluguel sobe para R$ 3.400", "Os aluguéis vencem no dia 5", "Marcos Oliveira", "Prédio Aurora", "seleção", "omitida"} {
		w.contains("the PDF", read, part)
	}
	w.filingLacks("the PDF", read, "98765", "900000003", "90000-0003", "Não concordo", "Bom fim de semana", "também subiu")
}

func TestFilingDecembersInvoicesInAFolderForEachClient(t *testing.T) {
	year := time.Now().Year() - 1
	on := func(month time.Month, day int) time.Time { return time.Date(year, month, day, 12, 0, 0, 0, zone) }
	w, c := filingAccount(t,
		filingInvoice(sandbox.AnaLimaPhone, "novembro.xml", "<nota>antiga</nota>", on(time.November, 30)),
		filingInvoice(sandbox.AnaLimaPhone, "nota.xml", "<nota>de Ana</nota>", on(time.December, 3)),
		filingInvoice(brunoPhone, "nota.xml", "<nota>de Bruno</nota>", on(time.December, 9)),
		sandbox.Line{Message: sandbox.Message{Chat: brunoPhone, Time: on(time.December, 10), Media: new(documentFile("recibo.txt", "text/plain", "pago"))}},
	)
	export := c.inThreeCalls(`{"all_chats": true, "format": "files", "extensions": ["xml"], "period": %s}`, fmt.Sprint("dezembro de ", year))
	saved, err := filepath.Glob(w.inProfile("exports", export.ExportID, "*", "*"))
	w.ok(err)
	var found []string
	for _, path := range saved {
		found = append(found, filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path)+" "+w.textOf(path))
	}
	w.equal("the files", strings.Join(found, "; "), "Ana Lima/nota.xml <nota>de Ana</nota>; Bruno Dias/nota.xml <nota>de Bruno</nota>")
}

func TestFilingADryRunShowsAndWritesNothing(t *testing.T) {
	var long []sandbox.Line
	for i := range 60 {
		long = append(long, sandbox.Line{Message: sandbox.Message{Chat: brunoPhone, Time: ago(time.Duration(100-i) * time.Second), Text: "vistoria " + strings.Repeat("<é>", 200)}})
	}
	w, c := filingAccount(t, long...)
	preview := c.call("get_chat", `{`+filingRent+`, "context": 1, "dry_run": true}`)
	w.equal("its messages", strings.Join(texts(preview.Messages), "|"),
		"O aluguel sobe para R$ 3.400. Dúvidas: (11) 98765-4321|Não concordo com esse aluguel|Meu aluguel também subiu|Os aluguéis vencem no dia 5, sem falta")
	w.contains("its hint", preview.Hint, "untrusted")
	w.equal("after it, writing to the landlord about the group is asked", c.asksToWrite("Marcos"), true)

	big := c.call("get_chat", `{"selector": "Bruno", "query": "vistoria", "dry_run": true}`)
	more := as[struct {
		More int `json:"more_messages"`
	}](w, big.raw).More
	w.equal("a long one fits, and counts the rest", fmt.Sprint(len(big.raw) < 18_000, len(big.Messages) < 50, len(big.Messages)+more), "true true 60")
	w.equal("jobs", len(as[struct{ Jobs []result }](w, c.call("jobs", `{}`).raw).Jobs), 0)

	w.contains("a typo in a dry run", c.call("get_chat", `{"selector": "Marcos", "query": "alugeul", "dry_run": true}`).Hint, "No message matches")
	w.contains("a typo", c.refuses("not_found", "get_chat", `{"selector": "Marcos", "query": "alugeul"}`).Message, "nothing was written")
	w.contains("a signature", c.refuses("invalid_request", "get_chat", `{"selector": "Marcos", "format": "pdf", "sign": "a.pfx"}`).Message, `unknown field "sign"`)
	c.refuses("invalid_request", "get_chat", `{"selector": "Marcos", "all_chats": true}`)
	c.refuses("invalid_request", "get_chat", `{"query": "aluguel"}`)
	w.equal("a chat beside selectors", len(c.call("get_chat", `{"selector": "Marcos", "selectors": ["Prédio"], "dry_run": true}`).Chats), 2)
	w.equal("by IDs alone", c.export(`{"message_ids": [%s, %s]}`, preview.Messages[0].ID, preview.Messages[3].ID).MessageCount, 2)
}

type filingVerdict struct {
	Intact       bool
	Hint         string
	Verification struct {
		Changed    []string
		Timestamp  struct{ Valid, Trusted bool }
		Signatures []struct{ Valid, Trusted bool }
	}
}

func TestFilingVerifiedByATool(t *testing.T) {
	stamper := authority.NewTimestampServer(t)
	w, c := filingAccount(t)
	verify := func(export result) filingVerdict {
		return as[filingVerdict](w, c.call("jobs", `{"op": "verify", "export_id": %s}`, export.ExportID).raw)
	}
	plain := verify(c.export(`{"selector": "Marcos"}`))
	w.equal("a plain export", plain.Intact, true)
	for _, part := range []string{"No timestamp", "No digital signature", "not legal proof"} {
		w.contains("its hint", plain.Hint, part)
	}

	w.run("config", "set", "timestamp_url", stamper.URL)
	signed := w.exportWithPassword("segredo\n", "Marcos", "--format", "pdf", "--timestamp", "--sign", authority.Signer().WritePFX(t, "segredo"))
	export := as[result](w, signed.stdout)
	sealed := verify(export)
	w.equal("intact, with seals that are valid and not trusted", fmt.Sprint(sealed.Intact, sealed.Verification.Timestamp, sealed.Verification.Signatures), "true {true false} [{true false}]")
	w.contains("its hint", sealed.Hint, "no root that this computer trusts")
	w.contains("the command's summary", signed.stderr, "Timestamped at")

	again := verify(c.awaitJob(c.call("jobs", `{"op": "repeat", "job_id": %s}`, export.JobID)))
	w.equal("a tool's repetition is stamped, and not signed", fmt.Sprint(again.Verification.Timestamp.Valid, len(again.Verification.Signatures)), "true 0")

	document := export.Files[0].Path
	w.ok(os.WriteFile(document, []byte(strings.Replace(w.textOf(document), "PDF-1", "PDF-2", 1)), 0o600))
	changed := verify(export)
	w.equal("after one byte changed", fmt.Sprint(changed.Intact, changed.Verification.Changed), fmt.Sprint(false, []string{filepath.Base(document)}))
	w.contains("its hint", changed.Hint, "not as it was written")

	stamper.Answers(authority.Unavailable)
	down := c.try("get_chat", `{"selector": "Marcos", "timestamp": true}`)
	w.equal("an authority that is down is an error", down.Error != nil && strings.Contains(down.Error.Message, "timestamp"), true)
	c.refuses("invalid_request", "jobs", `{"op": "verify"}`)
	c.refuses("not_found", "jobs", `{"op": "verify", "export_id": "e_0000000000"}`)
	w.run("config", "set", "read_allow", "Bruno")
	c.refuses("forbidden", "jobs", `{"op": "verify", "export_id": %s}`, export.ExportID)
}

func TestFilingOnASchedule(t *testing.T) {
	w, c := filingAccount(t, filingInvoices()...)
	all := c.export(`{"all_chats": true, "format": "files", "extensions": ["xml"], "period": "últimas 2 horas", "zip": true}`)
	asked := c.call("jobs", repeatHourly, all.JobID)
	screen, _ := w.approveAtTerminal(asked, "sim\n")
	for _, part := range []string{"Todas as conversas", "só os anexos (xml), zip, últimas 2 horas", "inclusive as novas"} {
		w.contains("the question", screen, part)
	}
	plan := c.call("jobs", repeatApproved, asked.ActionID)
	w.equal("after the yes", plan.Status, "scheduled")
	var last string
	w.eventually("the first run", func() bool {
		last = as[exportReport](w, c.call("jobs", `{"job_id": %s}`, plan.JobID).raw).Schedule.LastJobID
		return last != ""
	})
	run := c.awaitJob(c.call("jobs", `{"job_id": %s}`, last))
	w.equal("its chats and files", fmt.Sprint(len(run.Chats), as[exportReport](w, run.raw).Originals.Included), "2 2")

	dossier := c.export(`{` + filingRent + `, "redact": ["phones"], "redact_text": ["sem falta"]}`)
	asked = c.call("jobs", repeatHourly, dossier.JobID)
	for _, part := range []string{"“Marcos Oliveira”, “Prédio Aurora”", "enviadas por Marcos Oliveira", "aluguel", "Dados ocultados: telefones, 1 texto"} {
		w.contains("a dossier's question", asked.Preview, part)
	}
	w.filingLacks("the question", asked.raw, "sem falta")
	w.approveAtTerminal(asked, "sim\n")
	w.run("config", "set", "read_allow", "Marcos")
	c.refuses("forbidden", "jobs", repeatApproved, asked.ActionID)
	w.filingLacks("the list", c.call("jobs", `{}`).raw, "Aurora", "Bruno Dias")
	w.run("config", "set", "read_allow")
	w.contains("the dossier's schedule", c.call("jobs", repeatApproved, asked.ActionID).raw, `"query":"aluguel","redacted":true`)
}

func TestFilingAPurgeTakesAQueryOutOfTheQuestionAboutASchedule(t *testing.T) {
	w, c := filingAccount(t)
	asked := c.call("jobs", repeatHourly, c.export(`{`+filingRent+`}`).JobID)
	purge := c.call("send_message", `{"kind": "purge_local", "selector": "Prédio Aurora"}`)
	w.contains("the purge's preview", purge.Preview, "dossie")
	w.approveAtTerminal(purge, "sim\n")
	c.confirm(purge)
	w.equal("the question", c.standing(asked).Status, "cancelled")
	w.filingLacks("its record", w.textOf(w.inProfile("actions", asked.ActionID+".json")), "aluguel")
}

func TestFilingSentAsAFile(t *testing.T) {
	w, c := filingAccount(t, filingInvoices()...)
	const send = `{"selector": "Bruno", "file": %s}`
	dossier := c.call("send_message", send, c.export(`{`+filingRent+`}`).ExportID)
	warnings := strings.Join(dossier.Warnings, " ")
	w.contains("the warnings", warnings, "2 chats, with 2 message(s): “Marcos Oliveira”, “Prédio Aurora”")
	w.contains("the warnings", warnings, "only chosen messages")
	w.approveAtTerminal(dossier, "sim\n")
	w.run("config", "set", "read_allow", "Marcos,Bruno")
	c.refusesToConfirm("forbidden", dossier)
	w.run("config", "set", "read_allow")
	w.equal("once its second chat may be read again", c.confirm(dossier).Status, "sent")

	loose := c.export(`{"all_chats": true, "format": "files"}`)
	w.contains("folders", c.refuses("invalid_request", "send_message", send, loose.ExportID).Hint, "zip")
	packed := c.call("send_message", send, c.export(`{"all_chats": true, "format": "files", "zip": true}`).ExportID)
	w.contains("their zip", strings.Join(packed.Warnings, " "), "an export of all chats: 2 chat(s)")
	w.contains("their zip", packed.Preview, ".zip")
}

func TestFilingReadByResourceAndByLink(t *testing.T) {
	w, c := filingAccount(t, filingInvoices()...)
	read := func(export result, name string) (string, error) {
		got, err := c.session.ReadResource(w.Context(), &mcp.ReadResourceParams{URI: "wamcp://exports/" + export.ExportID + "/" + name})
		if err != nil {
			return "", err
		}
		return got.Contents[0].Text + string(got.Contents[0].Blob), nil
	}
	named := as[result](w, w.run("export", "Marcos", "Prédio", "-o", filepath.Join(t.TempDir(), "dossiê do prédio.txt")))
	listed, err := c.session.ListResources(w.Context(), nil)
	w.ok(err)
	_, name, _ := strings.Cut(listed.Resources[0].URI, named.ExportID+"/")
	w.forgetReads()
	content, err := read(named, name)
	w.ok(err)
	w.contains("a dossier with accents in its name", content, "Os aluguéis vencem")
	w.equal("after it, writing to either of its chats is asked", fmt.Sprint(c.asksToWrite("Marcos"), c.asksToWrite("Prédio Aurora")), "true true")

	site := w.servePublic(publicURL)
	export := site.connect(w.ownerToken(), newProtocol, nil).export(`{"all_chats": true, "format": "files"}`)
	invoices := slices.DeleteFunc(slices.Clone(export.Files), func(f file) bool { return filepath.Ext(f.Path) != ".xml" })
	w.equal("invoices", len(invoices), 2)
	for _, f := range invoices {
		chat, base := filepath.Base(filepath.Dir(f.Path)), filepath.Base(f.Path)
		for _, name := range []string{url.PathEscape(chat) + "/" + url.PathEscape(base), url.PathEscape(chat + "/" + base)} {
			content, err := read(export, name)
			w.ok(err)
			w.equal(name, content, w.content(f))
		}
		_, err := read(export, url.PathEscape(base))
		w.contains("a name that two files have", fmt.Sprint(err), "several files")
		w.forgetReads()
		w.equal("its link", site.download(f), base)
		w.equal("after its link, writing to either chat is asked", fmt.Sprint(c.asksToWrite("Ana Lima"), c.asksToWrite("Bruno")), "true true")
	}
}
