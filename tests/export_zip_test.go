package tests

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/domain/whatsapp/sandbox"
	"wamcp/tests/need"
)

// runInFolder runs a program that must succeed.
func (w *world) runInFolder(dir, program string, args ...string) {
	w.Helper()
	cmd := exec.CommandContext(w.Context(), need.Program(w, program), args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "LC_ALL=C.UTF-8")
	if said, err := cmd.CombinedOutput(); err != nil {
		w.Fatalf("%s %q: %v\n%s", program, args, err, said)
	}
}

func TestACopyIsTheExportByteForByte(t *testing.T) {
	w, c := chatWithAna(t, append(longMessages(30), sandbox.Message{Media: &sandbox.Media{Kind: sandbox.Voice, Data: []byte("a voice note")}})...)
	for _, name := range []string{"petição nº 1.HTML", "sem extensão"} {
		dir := t.TempDir()
		export := as[result](w, w.run("export", "Ana", "--format", "html", "--max-part-mb", "0.03", "-o", filepath.Join(dir, name)))
		w.equal("the copy of "+name, fmt.Sprint(w.filesIn(dir)) == fmt.Sprint(w.filesIn(w.inProfile("exports", export.ExportID))), true)
		w.runInFolder(dir, "sha256sum", "-c", name+".sha256")
		w.run("verify", dir)
		again := c.awaitJob(c.call("jobs", `{"op": "repeat", "job_id": %s}`, export.JobID))
		w.contains("a repetition's name", filepath.Base(again.Files[0].Path), "ana-lima_")
	}
}

func TestAZipIsCheckedOnceUnpackedByOthersPrograms(t *testing.T) {
	w, _ := chatWithAna(t, append(longMessages(30), sandbox.Message{Media: &sandbox.Media{Kind: sandbox.Image, Data: sidewaysPhoto()}})...)
	dir := t.TempDir()
	target := filepath.Join(dir, "ação nº 1.zip")
	export := as[result](w, w.run("export", "Ana", "--format", "txt", "--include-media", "--max-part-mb", "0.02", "-o", target))
	w.equal("the first file", export.Files[0].Path, target)
	w.content(export.Files[0])
	w.equal("files copied", len(w.filesIn(dir)), 1)
	w.leavesAlone(dir, "ação nº 1.zip already exists", "-o", target)

	inProfile := w.inProfile("exports", export.ExportID)
	w.run("verify", inProfile)
	for _, unpack := range [][]string{{"unzip", target}, {"python3", "-m", "zipfile", "-e", target, "."}} {
		unpacked := t.TempDir()
		w.runInFolder(unpacked, unpack[0], unpack[1:]...)
		w.runInFolder(unpacked, "sha256sum", "-c", "ação nº 1.txt.sha256")
		w.equal("files unpacked by "+unpack[0], len(w.filesIn(unpacked)), len(export.Files)-1)
		w.run("verify", unpacked)
	}

	w.runInFolder(dir, "unzip", target)
	w.run("verify", dir)
	w.run("export", "Ana", "-o", target, "--force")
	w.contains("another export's zip", w.try("verify", dir).stdout, "ADDED")
}

func TestAZippedExportIsSentReadAndPurgedAsItsZip(t *testing.T) {
	w, c := sender(t)
	export := as[result](w, w.run("export", "Bruno", "--backfill=false", "-o", filepath.Join(t.TempDir(), "bruno.zip")))
	packed := c.call("jobs", `{"job_id": %s}`, export.JobID).Files[0]
	content := w.content(packed)

	listed, err := c.session.ListResources(t.Context(), nil)
	w.ok(err)
	w.equal("resources", len(listed.Resources), 1)
	w.equal("the resource's type", listed.Resources[0].MIMEType, "application/zip")
	read, err := c.session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: listed.Resources[0].URI})
	w.ok(err)
	w.equal("the resource", string(read.Contents[0].Blob) == content, true)

	c.carryOut(risky, sendFile, export.ExportID)
	w.receivedFile(sandbox.Document, "application/zip", "bruno.zip", []byte(content))
	c.refuses("invalid_request", "send_message", sendFile, export.ExportID+"/2")

	c.perform(`{"kind": "purge_local", "selector": "Bruno"}`)
	w.equal("the export after a purge", w.hasExport(export), false)
}

func TestAZippedExportsLinksEndWhenThePageDeletesIt(t *testing.T) {
	w, _, _ := stampingChat(t)
	site := w.servePublic(publicURL)
	export := site.connect(w.ownerToken(), newProtocol, nil).export(`{"selector": "Ana", "timestamp": true, "zip": true}`)
	site.download(export.Files[0])
	whole := as[struct {
		URL string `json:"zip_url"`
	}](w, export.raw).URL
	packed := w.content(export.Files[0])
	w.equal("the link to the whole is the zip", site.get(whole).body == packed, true)

	v := w.visitPage()
	w.equal("the page's download is the zip", v.get("exports-zip?id="+export.JobID).html == packed, true)
	w.contains("the page's check", v.get("exports-verify?id="+export.JobID).text(), "O carimbo do tempo é válido")
	w.contains("deleted", v.post("exports-delete", "id", export.JobID).text(), "A exportação foi apagada")
	w.equal("files left", w.exportedFileCount(), 0)
	for _, link := range []string{whole, export.Files[0].URL} {
		w.equal("a link afterwards", site.get(link).status, http.StatusNotFound)
	}
}

func TestAllChatsAreCopiedIntoAFolderOrAsOneZip(t *testing.T) {
	nota := documentFile("nota de março.xml", "text/xml", "<nota>inventada</nota>")
	w, _ := chatWithAna(t, sandbox.Message{Text: "Segue a nota"}, sandbox.Message{Media: &nota})
	dir := filepath.Join(t.TempDir(), "2026.12")
	w.run("export", "--all-chats", "--format", "txt", "--include-media", "--zip", "-o", dir)
	w.run("export", "--all-chats", "--format", "files", "-o", dir)
	w.run("verify", dir)
	w.contains("a second export", w.try("export", "--all-chats", "--format", "csv", "-o", dir).stderr, "--force")
	w.contains("a document's name", w.try("export", "--all-chats", "-o", dir+".pdf").stderr, "is not one .pdf file")
	made, err := os.ReadDir(w.inProfile("exports"))
	w.ok(err)
	w.equal("exports made", len(made), 2)

	w.run("export", "--all-chats", "--format", "csv", "-o", dir, "--force")
	w.run("verify", dir)
	w.equal("files of the two exports that stay", len(w.filesIn(dir)), 6)

	alone := t.TempDir()
	w.run("export", "--all-chats", "--format", "files", "-o", filepath.Join(alone, "notas.zip"))
	w.runInFolder(alone, "unzip", "notas.zip")
	w.equal("the attachment", w.filesIn(alone)[sandbox.AnaLimaName+"/nota de março.xml"], "<nota>inventada</nota>")
	w.run("verify", alone)
}
