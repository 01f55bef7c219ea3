package tests

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
	"wamcp/tests/authority"
	"wamcp/tests/need"
	"wamcp/tests/verapdf"
)

const signaturePassword = "senha-inventada-do-certificado"

// startSigning starts an export that is signed with the invented certificate.
func (w *world) startSigning(args ...string) *process {
	w.Helper()
	p := w.start(append([]string{"export", "--sign", authority.Signer().WritePFX(w, signaturePassword)}, args...)...)
	fmt.Fprintln(p.stdin, signaturePassword)
	return p
}

// signedExport returns the result of a signed export that must succeed, and its PDFs. It must leave the password nowhere.
func (w *world) signedExport(args ...string) (r result, pdfs []string) {
	w.Helper()
	done := w.startSigning(args...).finish()
	if done.status != 0 {
		w.Fatalf("export %q: %+v", args, done)
	}
	w.equal("the password in the output", strings.Contains(done.stdout+done.stderr, signaturePassword), false)
	w.equal("files with the password", w.filesWith(signaturePassword, "."), "")
	r = as[result](w, done.stdout)
	for _, f := range r.Files {
		if strings.HasSuffix(f.Path, ".pdf") {
			w.content(f)
			pdfs = append(pdfs, f.Path)
		}
	}
	return r, pdfs
}

// signatureByPoppler is what pdfsig says of a file. Its exit status differs between versions.
func (w *world) signatureByPoppler(database, path string) string {
	w.Helper()
	said, _ := exec.Command(need.Program(w, "pdfsig"), "-nssdir", database, path).CombinedOutput()
	return string(said)
}

// signaturesHold has poppler, qpdf and verify accept each of the PDFs of the export at path.
func (w *world) signaturesHold(path string, pdfs []string, areStamped bool) {
	w.Helper()
	database := authority.NSSDatabase(w)
	for _, pdf := range pdfs {
		said := w.signatureByPoppler(database, pdf)
		for _, verdict := range []string{"Total document signed", "Signature is Valid", "Certificate is Trusted"} {
			w.contains("pdfsig", said, verdict)
		}
		w.ok(exec.Command(need.Program(w, "qpdf"), "--check", pdf).Run())
	}
	type check struct {
		Signer    string
		Trusted   bool
		WholeFile bool `json:"whole_file"`
		Timestamp struct{ Trusted bool }
	}
	printed := w.run("verify", path, "--json", "--ca", authority.Root().WriteCertificate(w))
	found := as[struct {
		Exports []struct{ Signatures []check }
	}](w, printed).Exports[0].Signatures
	w.equal("signatures that verify found", len(found), len(pdfs))
	for _, s := range found {
		w.equal("a signature", fmt.Sprint(s), fmt.Sprintf("{%s true true {%t}}", authority.SignerName, areStamped))
	}
}

// exportedFileCount counts the files among a profile's exports, drafts too.
func (w *world) exportedFileCount() (n int) {
	w.ok(filepath.WalkDir(w.inProfile("exports"), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			n++
		}
		return err
	}))
	return n
}

func TestSignedExportsPassOtherProgramsChecks(t *testing.T) {
	w, c := linked(t)
	dir := t.TempDir()
	first, single := w.signedExport("Marcos", "--attach-json", "--include-media", "-o", filepath.Join(dir, "marcos.pdf"))
	single = single[:1] // the others are attachments
	w.signaturesHold(single[0], single, false)

	again := c.awaitJob(c.call("jobs", `{"op": "repeat", "job_id": %s}`, first.JobID))
	w.equal("a repetition is signed", strings.Contains(w.content(again.Files[0]), "/ByteRange"), false)
	w.equal("a repetition speaks of a signature", strings.Contains(w.readable(again.Files[0]), "pdfsig"), false)

	w.run("config", "set", "timestamp_url", authority.NewTimestampServer(t).URL)
	_, dossier := w.signedExport("Marcos", "Condomínio", "--format", "pdf", "--max-messages", "40", "--redact", "phones,cpf")
	w.signaturesHold(dossier[0], dossier, true)

	// With no manifest beside it, only the signature can tell.
	changed := filepath.Join(t.TempDir(), "alterado.pdf")
	w.ok(os.WriteFile(changed, bytes.Replace([]byte(w.content(first.Files[0])), []byte("595.28"), []byte("595.29"), 1), 0o600))
	w.contains("pdfsig", w.signatureByPoppler(authority.NSSDatabase(w), changed), "Digest Mismatch")
	w.equal("status of verify", w.try("verify", changed).status, 1)

	verapdf.Check(t, single[0], dossier[0])
}

func TestEachVolumeHoldsItsSignatureWithinTheLimit(t *testing.T) {
	var messages []sandbox.Message
	for i := range 600 {
		messages = append(messages, sandbox.Message{Text: fmt.Sprintf("Parcela %d do aluguel, de R$ %d", i, i*7919)})
	}
	w, _ := chatWithAna(t, messages...)
	server := authority.NewTimestampServer(t)
	w.run("config", "set", "timestamp_url", server.URL)
	// Unsigned, it would just fit in one.
	limit := len(w.content(as[result](w, w.run("export", "Ana", "--format", "pdf")).Files[0])) + 5000
	args := []string{"Ana", "--format", "pdf", "--max-part-mb", fmt.Sprint(float64(limit) / 1e6)}
	r, volumes := w.signedExport(args...)
	w.equal("several volumes", len(volumes) > 1, true)
	w.equal("timestamps asked for", len(server.Received()), len(volumes))
	for _, volume := range r.Files {
		w.equal("within the limit: "+volume.Path, len(w.content(volume)) <= limit, true)
	}
	w.signaturesHold(volumes[0], volumes, true)

	before, dir := w.exportedFileCount(), t.TempDir()
	for answer, want := range map[authority.Answer]string{authority.HangsUp: "cannot be reached", authority.AnotherHash: "for other content"} {
		server.Answers(authority.Rightly, answer) // so the first volume is signed when the export fails
		failed := w.startSigning(append(args, "-o", dir)...).finish()
		w.equal("status", failed.status, 1)
		w.contains("the error", failed.stdout+failed.stderr, want)
		w.equal("files left", w.exportedFileCount()-before+len(w.filesIn(dir)), 0)
	}
}

func TestASignedExportThatAnotherProcessResumesFails(t *testing.T) {
	w, first, server := stampingChat(t)
	first.close()
	server.Answers(authority.Never)
	command := w.startSigning("Ana", "--format", "pdf")
	w.eventually("the request for a timestamp", func() bool { return len(server.Received()) > 0 })
	command.kill()
	w.equal("drafts that say they are signed", w.exportedFileCount(), 1)

	c := w.serve()
	resumed := c.awaitJob(as[struct{ Jobs []result }](w, c.call("jobs", `{}`).raw).Jobs[0])
	w.equal("status", resumed.Status, "failed")
	w.contains("the failure", c.call("jobs", `{"job_id": %s}`, resumed.JobID).raw, "interrupted before it was signed")
	w.equal("files", w.exportedFileCount(), 0)
}

func TestEachPDFOfAllChatsIsSigned(t *testing.T) {
	w, _ := linked(t)
	all, folders := w.signedExport("--all-chats", "--format", "pdf", "--period", "últimos 2 dias", "--backfill=false")
	w.equal("several chats", len(folders) > 1, true)
	w.signaturesHold(all.Files[len(all.Files)-1].Path, folders, false)
}
