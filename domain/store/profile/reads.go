package profile

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/files"
	"wamcp/domain/store/locks"
)

const (
	readsVersion = 1
	// readPrecision is how stale the time of a read may get before it is written again.
	readPrecision = time.Minute
	// ReadsLast is the least time for which a read counts, and readWindow the most.
	ReadsLast  = 24 * time.Hour
	readWindow = ReadsLast + readPrecision
	// readsLockTimeout bounds the wait for a process that holds the record's lock and may have been stopped.
	readsLockTimeout = 2 * time.Second
)

// Reads is which chats an assistant was shown content of in the last 24 hours.
type Reads struct {
	// Chats are the latest first. One chat may be there under several of its IDs.
	Chats []domain.ChatID
	// At is when each of Chats was last shown, to the minute.
	At map[domain.ChatID]time.Time
	// Everything is set if Chats may not be all of them.
	Everything bool
}

// readsFile is the content of reads.json. Times are Unix seconds. It is not in the record store, because a read must
// never fail or wait for the disk: a newer format counts as damage, and is written over.
type readsFile struct {
	Version int                     `json:"version"`
	Chats   map[domain.ChatID]int64 `json:"chats"`
	// Damaged is when an earlier record, which could not be read, was last changed.
	Damaged int64 `json:"damaged,omitempty"`
}

func (p Profile) readsPath() string { return p.path("reads.json") }

// everythingPath is an empty file whose time is that of the last read that is not in the record. It needs no room
// on the disk, and is in the ledger's folder because nothing can be sent while that folder cannot be written to.
func (p Profile) everythingPath() string { return filepath.Join(p.Actions(), "everything.read") }

// NoteEverythingRead makes every chat count as read for the next 24 hours, in every process.
func (p Profile) NoteEverythingRead(now time.Time) error {
	err := os.Chtimes(p.everythingPath(), now, now)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.WriteFile(p.everythingPath(), nil, 0o600)
	}
	// An empty record is a damaged one, and emptying a file works where making one does not.
	if err != nil && os.Truncate(p.readsPath(), 0) == nil {
		return nil
	}
	return err
}

// NoteReads records that chats were shown. After an error the caller must use [Profile.NoteEverythingRead].
func (p Profile) NoteReads(chats []domain.ChatID, now time.Time) error {
	record := p.loadReads(now)
	isStale := func(chat domain.ChatID) bool {
		age := now.Sub(time.Unix(record.Chats[chat], 0))
		return age < 0 || age >= readPrecision
	}
	if !slices.ContainsFunc(chats, isStale) {
		return nil
	}
	return p.rewriteReads(chats, now)
}

// Reads says what was shown. It cannot fail: if the record is unreadable, everything counts as read.
func (p Profile) Reads(now time.Time) Reads {
	p.catchUpWithClock(now)
	counts := func(at int64) bool { return now.Sub(time.Unix(at, 0)) < readWindow }
	record := p.loadReads(now)
	reads := Reads{Everything: counts(record.Damaged) || counts(changedAt(p.everythingPath(), now))}
	reads.At = map[domain.ChatID]time.Time{}
	for chat, at := range record.Chats {
		if counts(at) {
			reads.Chats = append(reads.Chats, chat)
			reads.At[chat] = time.Unix(at, 0)
		}
	}
	slices.SortFunc(reads.Chats, func(a, b domain.ChatID) int {
		return cmp.Or(cmp.Compare(record.Chats[b], record.Chats[a]), cmp.Compare(a, b))
	})
	return reads
}

// catchUpWithClock moves to now the reads that are in the future because the clock was set back,
// so that they count for one more day and no longer. If that fails, they only count for longer.
func (p Profile) catchUpWithClock(now time.Time) {
	isAhead := func(at int64) bool { return at > now.Add(readPrecision).Unix() }
	if isAhead(changedAt(p.everythingPath(), now)) {
		_ = p.NoteEverythingRead(now)
	}
	record := p.loadReads(now)
	if isAhead(record.Damaged) || slices.ContainsFunc(slices.Collect(maps.Values(record.Chats)), isAhead) {
		_ = p.rewriteReads(nil, now)
	}
}

// loadReads gives an empty record, with Damaged set, for one that it cannot understand.
func (p Profile) loadReads(now time.Time) readsFile {
	var record readsFile
	err := files.ReadJSON(p.readsPath(), &record)
	if err == nil && record.Version == readsVersion && record.Chats != nil {
		return record
	}
	record = readsFile{Version: readsVersion, Chats: map[domain.ChatID]int64{}}
	if !errors.Is(err, fs.ErrNotExist) {
		record.Damaged = changedAt(p.readsPath(), now)
	}
	return record
}

// changedAt is when a file was last changed: 0 if there is none, and now if that cannot be told.
func changedAt(path string, now time.Time) int64 {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return 0
	case err != nil:
		return now.Unix()
	}
	return info.ModTime().Unix()
}

// rewriteReads adds chats to the record, and drops what no longer counts.
func (p Profile) rewriteReads(chats []domain.ChatID, now time.Time) error {
	ctx, cancel := context.WithTimeout(context.Background(), readsLockTimeout)
	defer cancel()
	return locks.Hold(ctx, p.path("reads.lock"), func() error {
		record := p.loadReads(now)
		record.Damaged = min(record.Damaged, now.Unix())
		for chat, at := range record.Chats {
			record.Chats[chat] = min(at, now.Unix())
			if now.Sub(time.Unix(at, 0)) >= readWindow {
				delete(record.Chats, chat)
			}
		}
		for _, chat := range chats {
			record.Chats[chat] = now.Unix()
		}
		data, err := json.Marshal(record)
		if err != nil {
			return err
		}
		if info, err := os.Lstat(p.readsPath()); err == nil && info.IsDir() {
			os.Remove(p.readsPath()) // if it holds anything, the renaming fails
		}
		return files.WriteUnsynced(p.readsPath(), data) // a record that a crash cuts short counts as damaged
	})
}
