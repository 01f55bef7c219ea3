package exports

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// sealedTask has written some invented files by name, an index, a manifest and, if stamp is not empty, that as the timestamp.
func sealedTask(t *testing.T, contents map[string]string, stamp string) *task {
	t.Helper()
	job := &task{Request: Request{AllChats: true}, folder: folder(t.TempDir())}
	write := func(name, content string) File {
		file, err := job.folder.create(name, func(w io.Writer) error {
			_, err := io.WriteString(w, content)
			return err
		})
		must(t, err)
		return file
	}
	listed := []File{write("index.csv", fmt.Sprint(contents))}
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		listed = append(listed, write(name, contents[name]))
	}
	must(t, job.folder.writeManifest("index.csv", listed, &job.result))
	if stamp != "" {
		job.result.Files = slices.Insert(job.result.Files, len(job.result.Files)-1, write("index.csv.sha256.tsr", stamp))
	}
	return job
}

func sealedReport(t *testing.T, contents map[string]string, stamp string, zipped bool) Report {
	t.Helper()
	job := sealedTask(t, contents, stamp)
	job.Zip = zipped
	must(t, job.pack(t.Context()))
	job.folder.locate(&job.result)
	return Report{Heading: Heading{Request: job.Request}, Result: &job.result}
}

// everythingIn gives the content of each file, and "/" for each folder.
func everythingIn(t *testing.T, files fs.FS) map[string]string {
	t.Helper()
	all := map[string]string{}
	must(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			all[name] = "/"
			return err
		}
		content, err := fs.ReadFile(files, name)
		all[name] = string(content)
		return err
	}))
	return all
}

func mustBeAlike(t *testing.T, got, want map[string]string) {
	t.Helper()
	if !maps.Equal(got, want) {
		t.Errorf("got %.60q\nwant %.60q", got, want)
	}
}

func TestACopyOfNestedFoldersReplacesOnlyWhenAsked(t *testing.T) {
	first := sealedReport(t, map[string]string{"João/nota.xml": "1", "João/a_media/foto.jpg": "2", "Zé/x/antigo.pdf": "3", "Bia/meu.txt": "4"}, "stamp", true)
	target := Destination{Path: filepath.Join(t.TempDir(), "fim de ano", "2026.12")}
	copied, err := first.CopyTo(t.Context(), target)
	must(t, err)
	there := os.DirFS(target.Path)
	mustBeAlike(t, everythingIn(t, there), everythingIn(t, os.DirFS(string(first.folder()))))
	for i, file := range copied.Files {
		if !file.IsIntact() || file.Path != folder(target.Path).path(first.relative(first.Files[i]).Path) {
			t.Errorf("the result names %s", file.Path)
		}
	}

	second := sealedReport(t, map[string]string{"Ana/nova.xml": "5", "João/nota.xml": "other", "João/a_media/foto.jpg": "2"}, "", false)
	for _, name := range []string{"index.csv", "index.csv.sha256", "index.csv.sha256.tsr"} {
		must(t, os.Rename(filepath.Join(target.Path, name), filepath.Join(target.Path, "aside-"+name)))
	}
	before := everythingIn(t, there)
	if _, err := second.CopyTo(t.Context(), target); !errors.Is(err, ErrExists) {
		t.Errorf("a different nota.xml gave %v", err)
	}
	mustBeAlike(t, everythingIn(t, there), before)
	for _, name := range []string{"index.csv", "index.csv.sha256", "index.csv.sha256.tsr"} {
		must(t, os.Rename(filepath.Join(target.Path, "aside-"+name), filepath.Join(target.Path, name)))
	}

	must(t, os.WriteFile(filepath.Join(target.Path, "Bia", "meu.txt"), []byte("edited"), 0o600))
	target.Replace = true
	_, err = second.CopyTo(t.Context(), target)
	must(t, err)
	want := everythingIn(t, os.DirFS(string(second.folder())))
	want["Bia"], want["Bia/meu.txt"] = "/", "edited"
	mustBeAlike(t, everythingIn(t, there), want)
}

func TestAFailedCopyLeavesTheFolderAsItWas(t *testing.T) {
	export := sealedReport(t, map[string]string{"Ana/a_media/1.jpg": "1", "Bia/nota.xml": "2"}, "", false)
	target := Destination{Path: t.TempDir(), Replace: true}
	must(t, os.WriteFile(filepath.Join(target.Path, "index.csv"), []byte("mine"), 0o600))
	must(t, os.WriteFile(filepath.Join(target.Path, "index.zip"), []byte("mine"), 0o600))
	before := everythingIn(t, os.DirFS(target.Path))
	fails := func(ctx context.Context, why string) {
		t.Helper()
		if _, err := export.CopyTo(ctx, target); err == nil {
			t.Errorf("a copy was made although %s", why)
		}
		mustBeAlike(t, everythingIn(t, os.DirFS(target.Path)), before)
	}
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	fails(interrupted, "it was interrupted")

	inTheWay := filepath.Join(target.Path, "Bia")
	must(t, os.WriteFile(inTheWay, nil, 0o600))
	before["Bia"] = ""
	fails(t.Context(), "a file has a folder's name")
	must(t, os.Remove(inTheWay))

	_, err := export.CopyTo(t.Context(), target)
	must(t, err)
	before = everythingIn(t, os.DirFS(target.Path))
	if before["index.zip"] != "mine" {
		t.Error("a zip that is no export's was removed")
	}
	must(t, os.WriteFile(export.Files[0].Path, []byte("changed"), 0o600))
	fails(t.Context(), "the index has changed")
}

func TestADestinationCompletesARequest(t *testing.T) {
	existing := filepath.Join(t.TempDir(), "a.zip")
	must(t, os.Mkdir(existing, 0o700))
	for _, c := range []struct {
		path    string
		request Request
		want    string
	}{
		{"", Request{}, `json "" false`},
		{"a/petição 1.PDF", Request{}, `pdf "petição 1.PDF" false`},
		{"petição", Request{Format: "PDF"}, `pdf "petição" false`},
		{"a.b.ZIP", Request{}, `json "a.b.json" true`},
		{"a.zip", Request{Format: PDF}, `pdf "a.pdf" true`},
		{"a.pdf", Request{Zip: true}, `pdf "a.pdf" true`},
		{"a.pdf/", Request{}, `json "" false`},
		{existing, Request{}, `json "" false`},
		{"2026.12", Request{AllChats: true}, `json "" false`},
		{"xml.zip", Request{Format: Files}, `files "" true`},
		{"a.docx", Request{}, "refused"},
		{"a.pdf", Request{Format: JSON}, "refused"},
		{"a\n.pdf", Request{}, "refused"},
		{"a\xe7.pdf", Request{}, "refused"},
		{fmt.Sprintf("%0250d.pdf", 1), Request{}, "refused"},
	} {
		got := "refused"
		if err := (Destination{Path: c.path}).Apply(&c.request); err == nil {
			got = fmt.Sprintf("%s %q %t", c.request.Format, c.request.Name, c.request.Zip)
		}
		if got != c.want {
			t.Errorf("%q gives %s, want %s", c.path, got, c.want)
		}
	}
}
