package archive_test

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// secret is a word that no other number gives. The index leaves out what a term shares with the one before it,
// so it is the end of the word that is looked for, and that gives the number too.
func secret(n int) string { return fmt.Sprintf("s%08xzq%dxw", uint32(n)*2654435761, n) }

var secretEnd = regexp.MustCompile(`zq\d+xw`)

// onDisk scrubs the archive, and returns the ends of the secrets that its files still hold.
func (f fixture) onDisk() map[string]bool {
	f.Helper()
	f.ok(f.MergeIndex(f.Context()))
	f.ok(f.Scrub(f.Context(), func(context.Context) error { return nil }))
	found := map[string]bool{}
	// Closing the database's own file would drop this process's locks on it, which nobody else is there to see.
	for _, path := range []string{f.path, f.path + "-wal"} {
		data, err := os.ReadFile(path)
		f.ok(err)
		for _, end := range secretEnd.FindAll(bytes.ToLower(data), -1) {
			found[string(end)] = true
		}
	}
	return found
}

func (f fixture) prune(filter archive.Filter) {
	f.Helper()
	var set archive.Pruning
	f.read(func(r *archive.Reader) (err error) {
		set, err = r.Pruning(filter)
		return err
	})
	f.ok(f.Prune(f.Context(), domain.ActionID(fmt.Sprint(rand.Int())), set.Refs))
}

// crowd stores count messages in no order. Each has its secret, the plural of that, and the word "lote" with a letter for its number modulo 26.
func (f fixture) crowd(count int) (all []domain.Incoming) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := range count {
		m := says(ana, ana, n, fmt.Sprint("id", n))
		m.Text = fmt.Sprintf("%s %ss lote%c %s", secret(n), secret(n), 'a'+n%26, strings.Repeat("bom dia ", random.IntN(30)))
		all = append(all, m)
	}
	var batch []domain.Incoming
	for i, n := range random.Perm(count) {
		if batch = append(batch, all[n]); random.IntN(100) == 0 || i == count-1 {
			f.apply(past(batch...))
			batch = nil
		}
	}
	return all
}

func TestNoByteOfARemovedMessageStays(t *testing.T) {
	const count = 2600
	for name, c := range map[string]struct {
		remove func(fixture)
		gone   func(n int) bool
	}{
		"few at a time": {func(f fixture) {
			for letter := 'a'; letter < 'n'; letter++ {
				f.prune(archive.Filter{Query: "lote" + string(letter)})
			}
		}, func(n int) bool { return n%26 < 13 }},
		"many at once": {func(f fixture) { f.prune(archive.Filter{Period: domain.Period{To: at(800)}}) }, func(n int) bool { return n < 800 }},
		"few before the merge for many": {func(f fixture) {
			f.prune(archive.Filter{Period: domain.Period{To: at(800)}})
			f.apply(changed(domain.Key{Chat: ana, Sender: ana, ID: "id806"}, domain.ChangeEdit, 807, secret(806)+" lotea"))
			f.prune(archive.Filter{Query: "lotea"})
		}, func(n int) bool { return n < 800 || n%26 == 0 }},
		"nearly all": {func(f fixture) { f.prune(archive.Filter{Period: domain.Period{To: at(2590)}}) }, func(n int) bool { return n < 2590 }},
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t)
			// Small pages give the index the many headings and unfinished merges of a large one.
			f.tamper(`INSERT INTO search (search, rank) VALUES ('pgsz', 64)`)
			f.crowd(count)
			c.remove(f)
			found, left := f.onDisk(), 0
			for n := range count {
				if c.gone(n) && found[fmt.Sprintf("zq%dxw", n)] {
					left++
				}
			}
			if left > 0 {
				t.Errorf("%d removed messages have left their word", left)
			}
			for n := range count {
				if hits := len(f.texts(archive.Filter{Query: secret(n)})); hits == 1 == c.gone(n) {
					t.Fatalf("message %d is found %d times", n, hits)
				}
			}
			f.tamper(`INSERT INTO search (search) VALUES ('integrity-check')`)
			f.ok(f.Check(t.Context()))
		})
	}
}

// scrubIfDue does what a running process does twice a second.
func (f fixture) scrubIfDue() {
	f.Helper()
	due, err := archive.Inspect(f.Context(), f.Archive, archive.Bookkeeping.NeedsScrub)
	f.ok(err)
	if due {
		f.ok(f.Scrub(f.Context(), func(context.Context) error { return nil }))
	}
}

func (f fixture) filesHave(text string) bool {
	f.Helper()
	data, err := os.ReadFile(f.path)
	f.ok(err)
	log, err := os.ReadFile(f.path + "-wal")
	f.ok(err)
	return bytes.Contains(append(data, log...), []byte(text))
}

func TestAnErasedNameLeavesTheFilesThoughTheMessagesWentEarlier(t *testing.T) {
	f := open(t)
	f.apply(live(says(ana, ana, 0, "oi")), named(ana, domain.SavedName, "Ana Jabuticaba"))
	id := f.messages(archive.Filter{})[0].SenderID
	var footprint archive.Footprint
	f.read(func(r *archive.Reader) (err error) {
		footprint, err = r.Footprint(id)
		return err
	})
	f.prune(archive.Filter{})
	f.scrubIfDue()
	f.ok(f.ErasePerson(t.Context(), footprint, at(1), nil))
	f.scrubIfDue()
	if f.filesHave("abuticaba") {
		t.Error("the files still have the name")
	}
}

func TestASendInDoubtThatIsDroppedLeavesNoCopy(t *testing.T) {
	f := open(t)
	f.ok(f.Hold(t.Context(), domain.Outgoing{ID: "id", To: ana, Text: "jabuticaba"}, noon))
	f.ok(f.DropHeld(t.Context(), "id"))
	f.scrubIfDue()
	if f.filesHave("jabuticaba") {
		t.Error("the files still have the text")
	}
	erased, err := archive.Inspect(t.Context(), f.Archive, func(b archive.Bookkeeping) bool { return b.ErasedAmong([]string{"id"})["id"] })
	if err != nil || !erased {
		t.Errorf("the key store may keep its copy: %v", err)
	}
}
