package tests

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
	"wamcp/tests/need"
)

func TestAnExportOntoAFullDiskLeavesTheEarlierOneWhole(t *testing.T) {
	w, _ := chatWithAna(t, sandbox.Message{Text: "Segue o áudio"}, sandbox.Message{Media: &sandbox.Media{Kind: sandbox.Voice, Data: make([]byte, 300<<10)}})
	disk := filepath.Join(t.TempDir(), "stick")
	w.ok(os.Mkdir(disk, 0o700))
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=128k,mode=0700"); err != nil {
		need.Missing(t, "a small disk cannot be mounted: %v", err)
	}
	t.Cleanup(func() { w.ok(syscall.Unmount(disk, syscall.MNT_DETACH)) })
	target := filepath.Join(disk, "ana.txt")
	w.run("export", "Ana", "-o", target)
	w.leavesAlone(disk, "no space left", "-o", target, "--include-media", "--force") // the document fits, and the audio does not
	w.run("verify", disk)
}
