package profile

import (
	"fmt"
	"os"
	"sync"
	"testing"
	"time"

	"wamcp/domain"
)

func profileForReads(tb testing.TB) Profile {
	p, err := Open(tb.TempDir(), "p")
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

func noteReads(tb testing.TB, p Profile, now time.Time, chats ...domain.ChatID) {
	tb.Helper()
	if err := p.NoteReads(chats, now); err != nil {
		tb.Error(err)
	}
}

func wantReads(t *testing.T, what string, got Reads, want string) {
	t.Helper()
	if fmt.Sprintf("{%v %v}", got.Chats, got.Everything) != want || len(got.At) != len(got.Chats) {
		t.Errorf("%s: got %v, want %s", what, got, want)
	}
}

func TestADamagedRecordOfReadsIsEverythingForADay(t *testing.T) {
	for _, content := range []string{"", "null", "{}", `{"version":1,"chats":{"c_a"`, `{"version":9,"chats":{}}`, "a folder"} {
		p, now := profileForReads(t), time.Now()
		err := os.WriteFile(p.readsPath(), []byte(content), 0o600)
		if content == "a folder" {
			os.Remove(p.readsPath())
			err = os.Mkdir(p.readsPath(), 0o700)
		}
		if err != nil {
			t.Fatal(err)
		}
		wantReads(t, content, p.Reads(now), "{[] true}")
		noteReads(t, p, now.Add(2*time.Hour), "c_a")
		wantReads(t, content+", written over", p.Reads(now.Add(23*time.Hour)), "{[c_a] true}")
		wantReads(t, content+", a day later", p.Reads(now.Add(25*time.Hour)), "{[c_a] false}")
	}
}

func TestReadsFromBeforeTheClockWasSetBackCountForOneMoreDay(t *testing.T) {
	p, now := profileForReads(t), time.Now()
	noteReads(t, p, now, "c_a")
	if err := p.NoteEverythingRead(now); err != nil {
		t.Fatal(err)
	}
	then := now.AddDate(-1, 0, 0)
	wantReads(t, "at once", p.Reads(then), "{[c_a] true}")
	wantReads(t, "23 hours later", p.Reads(then.Add(23*time.Hour)), "{[c_a] true}")
	wantReads(t, "25 hours later", p.Reads(then.Add(25*time.Hour)), "{[] false}")
}

func TestEverythingIsMarkedWhereNoFileCanBeMade(t *testing.T) {
	p, now := profileForReads(t), time.Now()
	noteReads(t, p, now, "c_a")
	os.Remove(p.Actions())
	if err := p.NoteEverythingRead(now); err != nil {
		t.Fatal(err)
	}
	wantReads(t, "after the mark", p.Reads(now), "{[] true}")
}

func TestReadsAtOnceAreAllRecorded(t *testing.T) {
	p, now := profileForReads(t), time.Now()
	var readers sync.WaitGroup
	for i := range 16 {
		readers.Go(func() { noteReads(t, p, now, domain.ChatID(fmt.Sprint("c_", i))) })
	}
	readers.Wait()
	if reads := p.Reads(now); len(reads.Chats) != 16 || reads.Everything {
		t.Errorf("16 readers left %v", reads)
	}
}

// BenchmarkNoteReads has the record written again for every read of 500 chats.
func BenchmarkNoteReads(b *testing.B) {
	p, now := profileForReads(b), time.Now()
	chats := make([]domain.ChatID, 500)
	for i := range chats {
		chats[i] = domain.NewID[domain.ChatID]()
	}
	for b.Loop() {
		now = now.Add(readPrecision)
		noteReads(b, p, now, chats...)
	}
}
