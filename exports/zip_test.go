package exports

import (
	"archive/zip"
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAZipHoldsEveryOtherFile(t *testing.T) {
	export := sealedReport(t, map[string]string{"João 🏡/ação.xml": "1", "Zé/vazio": ""}, "stamp", true)
	documents := export.Documents()
	if len(documents) != 1 || filepath.Base(documents[0].Path) != "index.zip" || filepath.Base(export.Manifest().Path) != "index.csv.sha256" {
		t.Fatalf("the files are %v", export.Files)
	}
	packed, err := zip.OpenReader(documents[0].Path)
	must(t, err)
	defer packed.Close()
	want := everythingIn(t, os.DirFS(string(export.folder())))
	delete(want, "index.zip")
	mustBeAlike(t, everythingIn(t, packed), want)
}

func TestAnInterruptedOrFailedZipLeavesNoFile(t *testing.T) {
	job := sealedTask(t, map[string]string{"Ana/nota.xml": "1"}, "")
	job.Zip = true
	dir := os.DirFS(string(job.folder))
	before := everythingIn(t, dir)
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	if err := job.pack(interrupted); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted zip gave %v", err)
	}
	before["Ana/nota.xml"] = "2"
	must(t, os.WriteFile(job.folder.path("Ana/nota.xml"), []byte("2"), 0o600))
	if job.pack(t.Context()) == nil || job.result.IsZipped() {
		t.Error("a changed file was packed")
	}
	mustBeAlike(t, everythingIn(t, dir), before)
}
