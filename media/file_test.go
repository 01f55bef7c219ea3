package media

import (
	"os"
	"path/filepath"
	"testing"
)

func TestASecondNameTakesNoQuota(t *testing.T) {
	const content = "<NFe/>"
	dir := t.TempDir()
	stored := File{Path: filepath.Join(dir, "file.bin"), Mime: "text/xml"}
	if err := os.WriteFile(stored.Path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	named, err := stored.underOwnExtension()
	if filepath.Base(named.Path) != "file.xml" || err != nil {
		t.Fatalf("got %s, %v", named.Path, err)
	}
	if size := folderSize(dir); size != int64(len(content)) {
		t.Errorf("the folder counts as %d bytes", size)
	}
}
