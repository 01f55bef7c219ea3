package archive_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/sqlite"
)

// tamper runs SQL on the archive's file, behind its back.
func (f fixture) tamper(statement string) {
	f.Helper()
	db, err := sqlite.OpenForWriting(f.path)
	f.ok(err)
	defer db.Close()
	_, err = db.ExecContext(f.Context(), statement)
	f.ok(err)
}

func TestANewerArchiveIsRefusedUntouched(t *testing.T) {
	f := open(t)
	f.tamper(`PRAGMA user_version = 999`)
	f.ok(f.Close())
	before, err := os.ReadFile(f.path)
	f.ok(err)
	if _, err := archive.Open(t.Context(), f.path); err == nil || !strings.Contains(err.Error(), "format version 999") {
		t.Errorf("opening gave %v", err)
	}
	if after, _ := os.ReadFile(f.path); !bytes.Equal(before, after) {
		t.Error("the file changed")
	}
}

func TestAFailureIsNeverAnEmptyResult(t *testing.T) {
	f := open(t)
	f.apply(live(says(ana, ana, 0, "oi")))
	f.tamper(`DROP TABLE addresses`)
	err := f.Read(t.Context(), archive.Unrestricted, func(r *archive.Reader) error {
		_, err := r.Chat(ana.Phone())
		return err
	})
	if !sqlite.IsFailure(err) {
		t.Errorf("reading gave %v", err)
	}
}

func TestABatchIsStoredWholeOrNotAtAll(t *testing.T) {
	f := open(t)
	f.tamper(`DROP TABLE raw_messages`)
	unknown := says(ana, ana, 1, "desconhecida")
	unknown.Type, unknown.Raw = domain.UnsupportedMessage, []byte{1}
	if err := f.Apply(t.Context(), live(says(ana, ana, 0, "oi"), unknown), archive.WriteOptions{}); err == nil {
		t.Error("no error")
	}
	if left := f.texts(archive.Filter{}); len(left) > 0 {
		t.Errorf("%q was kept", left)
	}
}

func TestManyCanCreateOneArchiveAtOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "archive.db")
	var openers sync.WaitGroup
	for range 6 {
		openers.Go(func() {
			if a, err := archive.Open(t.Context(), path); err != nil {
				t.Error(err)
			} else {
				a.Close()
			}
		})
	}
	openers.Wait()
}
