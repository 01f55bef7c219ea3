package tests

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wamcp/tests/authority"
)

// exportWithPassword runs wamcp export with some text on its standard input.
func (w *world) exportWithPassword(input string, args ...string) outcome {
	w.Helper()
	p := w.start(append([]string{"export"}, args...)...)
	_, _ = io.WriteString(p.stdin, input) // a command that refuses first does not read it
	return p.finish()
}

func TestFilingFromTheCommand(t *testing.T) {
	w, _ := filingAccount(t, filingInvoices()...)
	out := t.TempDir()
	rent := []string{"export", "Marcos", "Prédio", "--sender", "Marcos", "--query", "aluguel"}

	dry := w.try(append(rent, "--dry-run", "-o", filepath.Join(out, "aluguel.pdf"))...)
	for _, part := range []string{"Nothing was written", "sent by Marcos Oliveira", "Prédio Aurora", "Os aluguéis vencem", "2 messages left out after no. 1"} {
		w.contains("the dry run", dry.stderr, part)
	}
	preview := as[result](w, dry.stdout)
	written, err := os.ReadDir(out)
	w.ok(err)
	w.equal("its messages, and files", fmt.Sprint(len(preview.Messages), len(written)), "2 0")

	done := w.try(append(rent, "--context", "1", "--redact", "phones,cpf", "--redact-people", "Ana Lima",
		"--redact-text", "dia 5, sem falta", "--redact-text", "inexistente", "-o", filepath.Join(out, "aluguel.txt"))...)
	for _, part := range []string{"4 messages", "It has 2 chats", "in quotes", "sent by Marcos Oliveira", "Messages chosen: 2", "Redacted, and how often", "found nowhere", "attachments were left out"} {
		w.contains("the summary", done.stderr, part)
	}
	document := w.textOf(filepath.Join(out, "aluguel.txt"))
	w.contains("the document", document, "Não concordo")
	w.filingLacks("the document", document, "98765", "Ana Lima", "sem falta")
	w.equal("rules, with no text split at its comma", len(as[struct{ Redaction struct{ Removed []any } }](w, done.stdout).Redaction.Removed), 5)

	ids := preview.Messages[0].ID + "," + preview.Messages[1].ID
	w.equal("by IDs", as[result](w, w.run("export", "--message-ids", ids, "-o", filepath.Join(out, "duas.zip"))).MessageCount, 2)
	w.run("verify", filepath.Join(out, "duas.zip"))

	all := w.try("export", "--all-chats", "--format", "files", "--types", "document", "--extensions", "xml", "-o", filepath.Join(out, "notas"))
	w.contains("the summary of all chats", all.stderr, "Bruno Dias")
	invoices, err := filepath.Glob(filepath.Join(out, "notas", "*", "*.xml"))
	w.ok(err)
	w.equal("status and invoices", fmt.Sprint(all.status, len(invoices)), "0 2")
	w.run("verify", filepath.Join(out, "notas"))

	w.equal("a name without quotes, whose words mean one chat", as[result](w, w.run("export", "Marcos", "Oliveira")).Chat.Name, "Marcos Oliveira")
	for _, refusal := range []struct{ args, says string }{
		{"", "name a chat"},
		{"Marcos Zebedeu", `for the chat "Zebedeu"`},
		{"Marcos --all-chats", "takes no chat"},
		{"Marcos --query alugeul", "no message matches"},
		{"Marcos --context 2", "none were chosen"},
		{"Marcos --redact rg", "phones"},
		{"Marcos --extensions xml", "files"},
		{"Marcos --timestamp", "timestamp"},
		{"Marcos --sign a.pfx --format html", "only a PDF"},
		{"Marcos --sign a.pfx -o a.html", "only a PDF"},
		{"Marcos --sign= --format pdf", "--sign is empty"},
		{"Marcos --query=", "--query is empty"},
		{"Marcos --message-ids=", "--message-ids is empty"},
		{"Marcos --redact=", "--redact is empty"},
		{"Marcos --redact-text=", "--redact-text is empty"},
	} {
		got := w.try(append([]string{"export"}, strings.Fields(refusal.args)...)...)
		w.equal("export "+refusal.args+" fails, with nothing on stdout", got.status != 0 && got.stdout == "", true)
		w.contains("export "+refusal.args, got.stderr, refusal.says)
	}
}

func TestFilingAsksForTheCertificatesPassword(t *testing.T) {
	const password = " seNha çã "
	w, _ := filingAccount(t)
	pfx := authority.Signer().WritePFX(t, password)
	args := []string{"Marcos", "--format", "pdf", "--sign", pfx}
	for input, says := range map[string]string{"errada\n": "password is wrong", "": "no password was given"} {
		got := w.exportWithPassword(input, args...)
		w.equal("status", got.status, 1)
		w.contains("the refusal", got.stderr, says)
	}
	jobs, err := filepath.Glob(w.inProfile("jobs", "j_*"))
	w.ok(err)
	w.equal("jobs before the right password", len(jobs), 0)

	var wide strings.Builder // as Windows PowerShell saves a file
	for _, r := range "\uFEFF" + password + "\r\n" {
		wide.Write([]byte{byte(r), byte(r >> 8)})
	}
	for _, input := range []string{password, "\uFEFF" + password + "\r\n", wide.String()} {
		w.contains("the summary", w.exportWithPassword(input, args...).stderr, "Signed with the certificate of")
	}

	const asks = "(it is not shown): "
	screen := w.answerPrompts(`"$0" export Marcos -o assinado.pdf --sign '`+pfx+`'`, asks, "errada\r", asks, password+"\r")
	w.contains("the terminal", screen, "password is wrong")
	w.contains("the terminal", screen, "Signed with the certificate of")
	w.filingLacks("the terminal", screen, "errada", "seNha")
	w.contains("verify", w.run("verify", "--json", w.inHome("assinado.pdf")), `"whole_file": true`)
	records, err := filepath.Glob(w.inProfile("jobs", "*.json"))
	w.ok(err)
	for _, record := range records {
		w.filingLacks(record, w.textOf(record), "seNha", pfx)
	}
}
