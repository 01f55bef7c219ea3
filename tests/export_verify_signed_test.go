package tests

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
	"wamcp/tests/authority"
)

// exportForChecking makes a signed export.
func (w *world) exportForChecking(args ...string) result {
	w.Helper()
	signing := w.start(append([]string{"export", "--sign", authority.Signer().WritePFX(w, "inventada")}, args...)...)
	fmt.Fprintln(signing.stdin, "inventada")
	done := signing.finish()
	if done.status != 0 {
		w.Fatalf("the export failed: %v", done)
	}
	return as[result](w, done.stdout)
}

func TestVerifyJudgesASignedPDFWithAndWithoutItsManifest(t *testing.T) {
	w, _, _ := stampingChat(t)
	dir, root := t.TempDir(), authority.Root().WriteCertificate(t)
	document := filepath.Join(dir, "conversa ação.pdf")
	export := w.exportForChecking("Ana", "--timestamp", "-o", document)
	signed := w.content(export.Files[0])
	said, _ := w.typeIn(dir, w.printedCommands(document)["pdfsig"])
	w.contains("the printed command", said, "Signature is Valid")

	w.verifySays([]string{dir}, 0, "The signature of conversa ação.pdf is valid: by "+authority.SignerName, "that name is not confirmed", "rests on no trusted root")
	w.verifySays([]string{dir, "--ca", root}, 0, "It shows who signed", "rests on a trusted root", "revoked was not checked")
	type seal struct {
		File           string
		Valid, Trusted bool
	}
	w.equal("the JSON", fmt.Sprint(as[struct {
		Exports []struct {
			Timestamp  seal
			Signatures []seal
		}
	}](w, w.run("verify", "--json", dir))), "{[{{ true false} [{conversa ação.pdf true false}]}]}")

	changed := strings.Replace(signed, "%PDF-1.7", "%PDF-1.6", 1)
	for _, c := range []struct {
		content string
		status  int
		says    []string
	}{
		{signed, 0, []string{"only its signature was checked", "is valid: by"}},
		{changed, 1, []string{"INVALID Doc. 3.PDF", "changed after it was signed"}},
		{signed + "\n% more\n", 1, []string{"INVALID Doc. 3.PDF", "added to the file after this signature"}},
		{w.content(as[result](w, w.run("export", "Ana", "--format", "pdf")).Files[0]), 1, []string{"has no digital signature, and no manifest"}},
	} {
		alone := filepath.Join(t.TempDir(), "Doc. 3.PDF")
		w.ok(os.WriteFile(alone, []byte(c.content), 0o600))
		w.verifySays([]string{alone}, c.status, c.says...)
	}

	// Neither a download nor an output need end in .pdf.
	download := filepath.Join(t.TempDir(), "documento")
	w.ok(os.WriteFile(download, []byte(signed), 0o600))
	w.verifySays([]string{download}, 0, "The signature of documento is valid")
	w.exportForChecking("Ana", "--format", "pdf", "-o", download, "--force")
	w.verifySays([]string{download}, 0, "1 of 1 files match", "The signature of documento is valid")

	packed := filepath.Join(t.TempDir(), "processo.zip")
	w.exportForChecking("Ana", "-o", packed)
	w.verifySays([]string{packed}, 0, "The signature of processo.pdf is valid")

	// A manifest that was renewed to match does not hide the change.
	w.ok(os.WriteFile(document, []byte(changed), 0o600))
	w.ok(os.WriteFile(document+".sha256", fmt.Appendf(nil, "%x  conversa ação.pdf\n", sha256.Sum256([]byte(changed))), 0o600))
	w.ok(os.Remove(document + ".sha256.tsr"))
	w.verifySays([]string{document}, 1, "1 of 1 files match", "INVALID conversa ação.pdf")
}

func TestVerifyChecksTheSignaturesOfACollectionAndNotThoseOfSenders(t *testing.T) {
	sent := func(name, content string) sandbox.Message {
		return sandbox.Message{Media: &sandbox.Media{Kind: sandbox.Document, Name: name, Data: []byte(content)}}
	}
	w, _ := chatWithAna(t, sent("procuração.pdf", "%PDF-1.4 cut short"), sent("nota.xml.sha256", "not a manifest"))
	w.run("config", "set", "timestamp_url", authority.NewTimestampServer(t).URL)

	chats := t.TempDir()
	w.exportForChecking("--all-chats", "--format", "pdf", "--include-media", "--timestamp", "-o", chats)
	documents, err := filepath.Glob(filepath.Join(chats, "Ana Lima", "*.pdf"))
	w.ok(err)
	w.verifySays([]string{documents[0]}, 0, "The timestamp is valid", "The signature of Ana Lima/"+filepath.Base(documents[0])+" is valid")
	_, succeeded := w.typeIn(chats, w.printedCommands(documents[0])["sha256sum"])
	w.equal("the printed command, in the folder above", succeeded, true)
	manifests, err := filepath.Glob(filepath.Join(chats, "*.sha256"))
	w.ok(err)
	w.ok(os.Rename(manifests[0], filepath.Join(chats, "Doc. 4.sha256")))
	w.verifySays([]string{documents[0]}, 0, "The signature of Ana Lima/")

	for _, language := range []string{"pt", "en"} {
		w.run("config", "set", "language", language)
		files := t.TempDir()
		packed := as[result](w, w.run("export", "--all-chats", "--format", "files", "--timestamp", "--zip", "-o", files)).Files[0]
		for _, path := range []string{files, packed.Path, filepath.Join(files, "Ana Lima", "procuração.pdf")} {
			w.verifySays([]string{path}, 0, "3 of 3 files match", "The timestamp is valid", "No digital signature:")
		}
	}
}
