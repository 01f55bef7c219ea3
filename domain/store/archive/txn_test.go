package archive

import (
	"context"
	"errors"
	"path/filepath"
	"testing"
	"time"
)

// The query never ends, so a seek that cannot be interrupted hangs this test.
func TestASeekEndsWithItsContextAfterItsFirstFind(t *testing.T) {
	t.Parallel()
	a, err := Open(t.Context(), filepath.Join(t.TempDir(), "archive.db"))
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err = a.Read(ctx, Unrestricted, func(r *Reader) error {
		time.AfterFunc(20*time.Millisecond, cancel)
		r.rowsByKeys(`WITH RECURSIVE n (key) AS (SELECT 1 UNION ALL SELECT key + 1 FROM n) SELECT key FROM n WHERE key = 1`, " ASC")
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("the read ended with %v", err)
	}
	if _, err := Query(t.Context(), a, Unrestricted, (*Reader).Totals); errors.Join(err, a.Close()) != nil {
		t.Errorf("the next read ended with %v", err)
	}
}
