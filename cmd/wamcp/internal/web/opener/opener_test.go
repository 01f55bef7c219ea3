package opener

import (
	"path/filepath"
	"testing"
)

func TestWithNoHomeToWriteInTheFileIsTemporary(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	t.Setenv("TMP", temporary)
	for _, home := range []string{"", filepath.Join(temporary, "missing")} {
		t.Setenv("HOME", home)
		t.Setenv("USERPROFILE", home)
		if path, err := write("http://127.0.0.1:1/secret/"); err != nil || filepath.Dir(path) != temporary {
			t.Errorf("with the home folder %q: %q, %v", home, path, err)
		}
	}
}
