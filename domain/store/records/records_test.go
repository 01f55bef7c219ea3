package records

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"wamcp/domain"
)

type note struct {
	Version   int       `json:"version"`
	Count     int       `json:"count"`
	CreatedAt time.Time `json:"created_at"`
}

type notes = Dir[domain.JobID, note]

func open(folder string) *notes { return &notes{Format: Format{"that note", 1}, Folder: folder} }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(path, content string) { must(0, os.WriteFile(path, []byte(content), 0o600)) }

// copyIn adds the record j_N, created N seconds into 1970, without the store.
func copyIn(folder string, n int) {
	created := time.Unix(int64(n), 0).Format(time.RFC3339)
	write(filepath.Join(folder, fmt.Sprintf("j_%d.json", n)), fmt.Sprintf(`{"version": 1, "created_at": %q}`, created))
}

// large returns a folder with the records j_1 to j_300.
func large(t *testing.T) string {
	folder := filepath.Join(t.TempDir(), "notes")
	must(0, os.Mkdir(folder, 0o700))
	for n := range 300 {
		copyIn(folder, n+1)
	}
	write(filepath.Join(folder, "j_1.lock"), "")
	write(filepath.Join(folder, "claims.json"), "[]")
	return folder
}

func expect(t *testing.T, when string, d *notes, want string) {
	t.Helper()
	entries := must(d.Entries())
	if got := fmt.Sprint(len(entries), " ", entries[0].ID, " ", entries[len(entries)-1].ID); got != want {
		t.Errorf("%s: the count, first and last are %s, want %s", when, got, want)
	}
}

func TestUpdatesExcludeOneAnother(t *testing.T) {
	folder := t.TempDir()
	must(0, open(folder).Put("j_a", &note{Version: 1}))
	var writers sync.WaitGroup
	for _, outcome := range []error{nil, nil, nil, nil, SkipWrite, fs.ErrInvalid} {
		writers.Go(func() {
			err := open(folder).Update(t.Context(), "j_a", func(n *note) error {
				n.Count++
				return outcome
			})
			if (err != nil) != errors.Is(outcome, fs.ErrInvalid) {
				t.Errorf("a change that returned %v ended in %v", outcome, err)
			}
		})
	}
	writers.Wait()
	if got := must(open(folder).Get("j_a")).Count; got != 4 {
		t.Errorf("%d updates were written, want 4", got)
	}
}

func TestBadRecordsAreRefusedAndKept(t *testing.T) {
	d := open(t.TempDir())
	const newer = `{"count": "many", "version": 2}`
	write(d.Path("j_newer", Suffix), newer)
	write(d.Path("j_torn", Suffix), `{"version": 1, "co`)
	if _, err := d.Get("j_none"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing record: %v", err)
	}
	if err := d.Put("../j_out", &note{}); !domain.HasCode(err, domain.InvalidRequest) {
		t.Errorf("a malformed ID: %v", err)
	}
	if _, err := d.Get("j_torn"); err == nil {
		t.Error("a torn record was read")
	}
	d.Check = func(domain.JobID, *note, error) error { return nil }
	err := d.Update(t.Context(), "j_newer", func(*note) error { return nil })
	if !domain.HasCode(err, domain.Internal) || string(must(os.ReadFile(d.Path("j_newer", Suffix)))) != newer {
		t.Errorf("a newer record was not refused untouched: %v", err)
	}
}

func TestListsFollowWhatOthersDoToTheFolder(t *testing.T) {
	for _, process := range []string{"running", "new"} {
		folder := large(t)
		d := open(folder)
		check := func(when, want string) {
			t.Helper()
			for range 2 { // the second list relies on what the first has saved or begun to watch
				if process == "new" {
					d = open(folder)
				}
				expect(t, process+" process, "+when, d, want)
			}
		}
		check("at first", "300 j_300 j_1")

		before := must(os.Stat(folder)).ModTime()
		copyIn(folder, 301)
		must(0, os.Chtimes(folder, before, before))
		check("after a copy that kept the folder's time", "301 j_301 j_1")

		must(0, os.Remove(d.Path("j_1", Suffix)))
		check("after a removal", "300 j_301 j_2")

		write(d.Path("j_302", Suffix), "")
		check("during a copy", "301 j_301 j_302")
		copyIn(folder, 302)
		check("after that copy", "301 j_302 j_2")

		must(0, os.Rename(folder, folder+".old"))
		must(0, os.Rename(large(t), folder))
		check("after a restore", "300 j_300 j_1")
	}
}

func TestASavedIndexSparesReadingAndSurvivesDamage(t *testing.T) {
	folder := large(t)
	backup := open(folder)
	backup.ReadOnly = func() bool { return true }
	expect(t, "read-only", backup, "300 j_300 j_1")
	if _, err := os.Stat(folder + indexSuffix); err == nil {
		t.Error("listing wrote to a backup")
	}

	expect(t, "at first", open(folder), "300 j_300 j_1")
	write(backup.Path("j_300", Suffix), "reading this would lose its date")
	expect(t, "from the index", open(folder), "300 j_300 j_1")

	saved := must(os.ReadFile(folder + indexSuffix))
	for _, damaged := range [][]byte{nil, make([]byte, 4), saved[:len(saved)/2], bytes.Replace(saved, []byte("j_299"), []byte("j_999"), 1)} {
		write(folder+indexSuffix, string(damaged))
		expect(t, "with a damaged index", open(folder), "300 j_299 j_300")
	}
}

func TestAnAliasIsKeptInTheIndex(t *testing.T) {
	folder := large(t)
	d := open(folder)
	d.Alias = func(n *note) string { return fmt.Sprint("second ", n.CreatedAt.Unix()) }
	must(d.Entries())
	if got := must(open(folder).Entries())[1]; got.ID != "j_299" || got.Alias != "second 299" {
		t.Errorf("got %+v", got)
	}
}

func TestIDsFollowTheFolder(t *testing.T) {
	d := open(large(t))
	before := must(d.IDs(LockSuffix))
	must(0, os.Rename(d.Path("j_1", LockSuffix), d.Path("j_2", LockSuffix)))
	if got := fmt.Sprint(before, must(d.IDs(LockSuffix))); got != "[j_1] [j_2]" {
		t.Errorf("got %s", got)
	}
}

func TestPagesOfOneListEveryRecordOfAnInstantAndLoadNoOther(t *testing.T) {
	var loads int
	source := func(name string, seconds ...int64) (s Source[string]) {
		for i, second := range seconds {
			s.Entries = append(s.Entries, Entry{ID: fmt.Sprint(name, i), Created: time.Unix(second, 0)})
		}
		s.Load = func(entry Entry) (string, bool, error) {
			loads++
			return entry.ID, entry.ID != "b1", nil
		}
		return s
	}
	var got []string
	var after *Position
	for range 8 {
		for loaded := range Newest(after, source("a", 5, 5, 0), source("b", 9, 5, 5, 0)) {
			got = append(got, loaded.Item)
			after = &loaded.Position
			break
		}
	}
	if fmt.Sprint(got) != "[b0 a0 a1 b2 a2 b3]" || loads != 7 {
		t.Errorf("got %v, in %d loads", got, loads)
	}
}
