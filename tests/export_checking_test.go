package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"wamcp/tests/authority"
	"wamcp/tests/need"
)

// printedCommands are those on a document's last page, by their first words, as a reader would copy them.
func (w *world) printedCommands(document string) map[string]string {
	w.Helper()
	text := w.textOf(document)
	if strings.HasSuffix(document, ".pdf") {
		text = w.poppler("pdftotext", "-raw", "-enc", "UTF-8", document, "-")
	}
	commands := map[string]string{}
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", "")) {
		line = strings.Trim(line, "# \f\n")
		for _, start := range []string{"sha256sum", "shasum", "certutil", "openssl ts -verify", "openssl ts -reply", "pdfsig"} {
			if strings.HasPrefix(line, start+" ") {
				commands[start] = line
			}
		}
	}
	return commands
}

// typeIn runs a printed command in a folder.
func (w *world) typeIn(dir, command string) (said string, succeeded bool) {
	w.Helper()
	if command == "" {
		w.Fatal("the document lacks a command")
	}
	need.Program(w, strings.Fields(command)[0])
	shell := exec.Command("sh", "-c", command)
	shell.Dir = dir
	output, err := shell.CombinedOutput()
	return string(output), err == nil
}

func TestTheCommandsThatADocumentPrintsCheckIt(t *testing.T) {
	w, _, _ := stampingChat(t)
	for _, name := range []string{"conversa.pdf", "-ação d'água $HOME; ls.pdf", "Ana & eu.txt"} {
		dir := t.TempDir()
		document := filepath.Join(dir, name)
		w.run("export", "Ana", "--timestamp", "--include-media", "-o", document)
		w.ok(os.WriteFile(filepath.Join(dir, "ca.pem"), authority.PEM(authority.Root().Certificate), 0o600))
		commands := w.printedCommands(document)
		w.contains("the line for Windows", commands["certutil"], name)
		w.equal("the line for a signature", commands["pdfsig"], "")
		for start, says := range map[string]string{
			"sha256sum": name + ": OK", "shasum": name + ": OK", "openssl ts -verify": "Verification: OK", "openssl ts -reply": "Time stamp: ",
		} {
			said, succeeded := w.typeIn(dir, commands[start])
			w.equal(commands[start], succeeded, true)
			w.contains(commands[start], said, says)
		}

		w.ok(os.WriteFile(document, []byte("forged"), 0o600))
		w.ok(os.WriteFile(document+".sha256", []byte(w.textOf(document+".sha256")+"\n"), 0o600))
		for _, start := range []string{"sha256sum", "shasum", "openssl ts -verify"} {
			_, succeeded := w.typeIn(dir, commands[start])
			w.equal(commands[start]+" after a change", succeeded, false)
		}
	}
}
