package archive

import (
	"cmp"
	"context"

	"wamcp/domain/store/sqlite"
)

// Names in meta. metaErasures counts the times that content left the tables, and metaScrubbed is how many of those
// have been scrubbed from the files. They are stored, so that any process can finish the work after a kill.
const (
	metaErasures = "erasures"
	metaScrubbed = "erasures_scrubbed"
)

// noteErasure asks for a [Archive.Scrub].
func (w *writer) noteErasure() {
	w.exec(`INSERT INTO meta VALUES (?, '1') ON CONFLICT DO UPDATE SET value = CAST(value + 1 AS TEXT)`, metaErasures)
}

// NeedsScrub reports whether the files may still hold content that has left the tables.
func (b Bookkeeping) NeedsScrub() bool {
	return b.metaNumber(metaErasures) > b.metaNumber(metaScrubbed)
}

// NeedsUpkeep reports whether [Archive.BuildIndex], [Archive.MergeIndex] or [Archive.RemoveLeftovers] has work to do.
func (b Bookkeeping) NeedsUpkeep() bool {
	return b.exists(`SELECT 1 FROM meta WHERE name IN (?, ?, ?, ?)`, metaIndexed, metaMergeDue, metaMergeBegun, metaLeftovers)
}

// Scrub removes deleted content from the archive's files, after calling elsewhere to do the same for the rest of the profile.
// A reader that still sees the old content, such as a running export, makes it give up at once with [sqlite.ErrInUse].
func (a *Archive) Scrub(ctx context.Context, elsewhere func(context.Context) error) error {
	if err := a.CheckInPlace(); err != nil {
		return err
	}
	erasures, err := Inspect(ctx, a, func(b Bookkeeping) string { return cmp.Or(b.meta(metaErasures), "0") })
	if err != nil {
		return err
	}
	// If elsewhere fails, the archive is scrubbed all the same, and the work stays due.
	failure := elsewhere(ctx)
	if err := sqlite.EmptyLog(ctx, a.writes.path); err != nil || failure != nil {
		return cmp.Or(failure, err)
	}
	return a.update(ctx, WriteOptions{}, func(w *writer) { w.setMeta(metaScrubbed, erasures) })
}
