package chatfile_test

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wamcp/domain/service/importer/source"

	_ "time/tzdata"

	"github.com/google/go-cmp/cmp"

	"wamcp/domain"
	"wamcp/domain/service/importer/chatfile"
)

// Every name and message in these tests is invented.

const lrm = "\u200e"

var utc = source.Options{Zone: time.UTC}

func lines(text ...string) string { return strings.Join(text, "\n") + "\n" }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// save writes a file under dir and returns its path.
func save(t testing.TB, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func saveText(t testing.TB, content string) string {
	t.Helper()
	return save(t, t.TempDir(), "export.txt", content)
}

// zipped takes names and contents in turn.
func zipped(t testing.TB, files ...string) string {
	t.Helper()
	return writeZip(t, func(w *zip.Writer) {
		for i := 0; i < len(files); i += 2 {
			addToZip(t, w, &zip.FileHeader{Name: files[i], Method: zip.Deflate}, files[i+1])
		}
	})
}

func writeZip(t testing.TB, fill func(*zip.Writer)) string {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	fill(w)
	must(t, w.Close())
	return out.String()
}

func addToZip(t testing.TB, w *zip.Writer, header *zip.FileHeader, content string) {
	t.Helper()
	entry, err := w.CreateHeader(header)
	must(t, err)
	_, err = io.WriteString(entry, content)
	must(t, err)
}

func open(t testing.TB, path string, opts source.Options) *chatfile.File {
	t.Helper()
	f, err := chatfile.Source{}.Open(t.Context(), path, opts)
	must(t, err)
	t.Cleanup(func() { f.Close() })
	return f.(*chatfile.File)
}

func openText(t testing.TB, content string) *chatfile.File {
	t.Helper()
	return open(t, saveText(t, content), utc)
}

// flatEntry has the fields of an entry that an export can fill.
type flatEntry struct {
	Time            time.Time
	Sender          string
	Type            domain.MessageType
	Text            string
	Details         domain.Details
	Attachment      string
	Edited, Deleted bool
}

func entries(t testing.TB, f *chatfile.File) []flatEntry {
	t.Helper()
	var all []flatEntry
	for entry, err := range f.Entries() {
		must(t, err)
		all = append(all, flatEntry{entry.Time, entry.SenderName, entry.Type, entry.Text, entry.Details, entry.Attachment, entry.Edited, entry.Deleted})
	}
	equal(t, len(all), f.Count)
	return all
}

// said gives each entry as "sender|text".
func said(t testing.TB, f *chatfile.File) []string {
	t.Helper()
	var all []string
	for _, entry := range entries(t, f) {
		all = append(all, entry.Sender+"|"+entry.Text)
	}
	return all
}

func attachment(t testing.TB, f *chatfile.File, name string) string {
	t.Helper()
	r, err := f.OpenAttachment(name)
	must(t, err)
	defer r.Close()
	content, err := io.ReadAll(r)
	must(t, err)
	return string(content)
}

// refused checks that Open fails with the code, a hint and a message that holds the words.
func refused(t testing.TB, path string, opts source.Options, code domain.Code, words string) {
	t.Helper()
	f, err := chatfile.Source{}.Open(t.Context(), path, opts)
	if err == nil {
		f.Close()
		t.Fatalf("opened as %+v, want a refusal with %q", f.Chats()[0].Describe(), words)
	}
	if e := domain.AsError(err); e.Code != code || e.Hint == "" && len(e.Remedies) == 0 || !strings.Contains(e.Message, words) {
		t.Errorf("got %s %q (hint %q), want %s with %q", e.Code, e.Message, e.Hint, code, words)
	}
}

func warns(t testing.TB, f *chatfile.File, words string) {
	t.Helper()
	if !strings.Contains(strings.Join(f.Warnings, "\n"), words) {
		t.Errorf("want a warning with %q, got %q", words, f.Warnings)
	}
}
