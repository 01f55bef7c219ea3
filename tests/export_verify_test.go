package tests

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/domain/whatsapp/sandbox"
	"wamcp/tests/need"
)

func TestVerifyFindsChangedMissingAndAddedFiles(t *testing.T) {
	w, _ := chatWithAna(t, sandbox.Message{Text: "Pago R$ 100"}, sandbox.Message{Media: &sandbox.Media{Kind: sandbox.Voice, Data: []byte("a voice note")}})
	made := filepath.Join(t.TempDir(), "para o advogado")
	export := as[result](w, w.run("export", "Ana", "-o", filepath.Join(made, "conversa ação.html")))
	const page, manifest = "conversa ação.html", "conversa ação.html.sha256"
	voice := strings.TrimPrefix(export.Files[1].Path, made+"/")
	check := exec.Command(need.Program(t, "sha256sum"), "--check", "--strict", manifest)
	check.Dir = made
	w.ok(check.Run())

	sums := w.content(export.Files[2])
	for _, c := range []struct {
		// file gets content, or is removed if that is empty.
		file, content, path string
		status              int
		says                string
	}{
		{".DS_Store", "what a file manager leaves", ".", 0, "2 of 2 files match"},
		{manifest, "\uFEFF" + strings.ReplaceAll(sums, "\n", "\r\n"), voice, 0, "2 of 2 files match"},
		{page, strings.Replace(w.content(export.Files[0]), "R$ 100", "R$ 900", 1), page, 1, "CHANGED " + page},
		{voice, "another voice", manifest, 1, "CHANGED " + voice},
		{voice, "", page, 1, "MISSING " + voice},
		{page, "", page, 1, "MISSING " + page},
		{"ana-lima_media/extra.ogg", "slipped in", page, 1, "ADDED ana-lima_media/extra.ogg"},
		{"recibo.pdf", "slipped in", ".", 1, "ADDED recibo.pdf"},
		{"recibo.pdf", "only a neighbour", page, 0, "2 of 2 files match"},
		{"recibo.txt", "in no export", "recibo.txt", 1, "no manifest"},
		{"recibo.txt", "in no export", "mistyped.pdf", 1, "there is no file or folder"},
		{"recibo.txt", "in no export", "mistyped/processo.zip", 1, "there is no file or folder"},
		{manifest, "", page, 1, "no manifest"},
		{manifest, "\n", page, 1, "lists no file"},
		{manifest, sums[:40], ".", 1, "line 1 is not a hash"},
		{manifest, sums[:66] + "../elsewhere\n", ".", 1, "outside its folder"},
	} {
		moved := t.TempDir()
		w.ok(os.CopyFS(moved, os.DirFS(made)))
		if path := filepath.Join(moved, c.file); c.content == "" {
			w.ok(os.Remove(path))
		} else {
			w.ok(os.WriteFile(path, []byte(c.content), 0o600))
		}
		done := w.try("verify", filepath.Join(moved, c.path))
		w.equal("status for "+c.says, done.status, c.status)
		w.contains("verify", done.stdout+done.stderr, c.says)
	}

	// Two exports of a chat share the folder of attachments, and neither takes the other's for additions.
	w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Media: &sandbox.Media{Kind: sandbox.Voice, Data: []byte("a later one")}})
	w.serve().settle()
	w.run("export", "Ana", "--include-media", "-o", made)
	w.run("verify", filepath.Join(made, page))
	both := as[struct {
		OK      bool
		Exports []struct{ Files int }
	}](w, w.run("verify", "--json", made))
	w.equal("both exports", fmt.Sprint(both), "{true [{3} {2}]}")
}

func TestExportsAreResourcesWithinReadAllow(t *testing.T) {
	w, c := linked(t)
	ana, marcos := c.export(`{"selector": "Ana Lima"}`), c.export(`{"selector": "Marcos", "format": "pdf"}`)
	uri := func(export result, n int) string {
		return "wamcp://exports/" + export.ExportID + "/" + filepath.Base(export.Files[n].Path)
	}
	listed := func() (all []string) {
		list, err := c.session.ListResources(t.Context(), nil)
		w.ok(err)
		for _, resource := range list.Resources {
			all = append(all, resource.URI, resource.MIMEType)
		}
		return all
	}
	read := func(uri string) string {
		got, err := c.session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
		if err != nil {
			return "refused: " + err.Error()
		}
		return got.Contents[0].Text + string(got.Contents[0].Blob)
	}
	w.equal("resources", fmt.Sprint(listed()), fmt.Sprint([]string{uri(marcos, 0), "application/pdf", uri(ana, 0), "application/json"}))
	w.equal("the JSON", read(uri(ana, 0)), w.content(ana.Files[0]))
	w.equal("its manifest", read(uri(ana, 1)), w.content(ana.Files[1]))
	w.equal("the PDF", read(uri(marcos, 0)) == w.content(marcos.Files[0]), true)
	for _, name := range []string{"../../settings.json", "..%2F..%2Fsettings.json", filepath.Base(marcos.Files[0].Path)} {
		w.contains(name, read("wamcp://exports/"+ana.ExportID+"/"+name), "refused: ")
	}

	c.call("settings", `{"op": "set", "key": "read_allow", "value": "Ana Lima"}`)
	w.equal("resources allowed", fmt.Sprint(listed()), fmt.Sprint([]string{uri(ana, 0), "application/json"}))
	w.contains("a chat outside read_allow", read(uri(marcos, 0)), "forbidden")
	c.refuses("forbidden", "get_chat", `{"chat_id": %s}`, marcos.Chat.ID)
	for _, op := range []string{"get", "wait", "repeat"} {
		c.refuses("forbidden", "jobs", `{"op": %s, "job_id": %s}`, op, marcos.JobID)
	}
	w.equal("its job is listed", strings.Contains(c.call("jobs", `{}`).raw, marcos.JobID), false)

	w.ok(os.WriteFile(ana.Files[0].Path, []byte("{}"), 0o600))
	w.contains("a changed file", read(uri(ana, 0)), "has changed")
}
