package profile

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"wamcp/domain/store/files"
)

const (
	// catalogFile keeps the dates of a folder's records for the next process. Losing it loses nothing.
	catalogFile = "dates.cache"
	// saveAfter is how many records must have been read for their dates to be worth saving.
	saveAfter = 200
)

// Entry is a record's place in a list. Created is zero if the record cannot be read.
type Entry struct {
	ID      string
	Created time.Time
}

// Catalog orders the records of one of a profile's folders, so that a page of them can be loaded without the rest.
// It reads each record once, since none changes its date. The zero value is ready, and safe for concurrent use.
type Catalog struct {
	mu sync.Mutex
	// created is in Unix nanoseconds, by ID.
	created map[string]int64
	unsaved int
}

// NewestFirst lists the files ID.json of dir, for each ID that isID accepts.
func (c *Catalog) NewestFirst(dir string, isID func(string) bool) ([]Entry, error) {
	listed, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	cache := filepath.Join(dir, catalogFile)
	if c.created == nil {
		if err := files.ReadJSON(cache, &c.created); err != nil || c.created == nil {
			c.created = map[string]int64{}
		}
	}
	var entries []Entry
	for _, file := range listed {
		if id, isRecord := strings.CutSuffix(file.Name(), ".json"); isRecord && isID(id) {
			entries = append(entries, Entry{id, c.dateOf(dir, id)})
		}
	}
	if c.unsaved >= saveAfter && !Profile(filepath.Dir(dir)).IsBackup() {
		c.unsaved = 0
		_ = files.WriteJSON(cache, c.created) // without it, the next process reads the records
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(a.ID, b.ID)) })
	return entries, nil
}

// dateOf is zero for a record that cannot be read. Whoever loads it reports that.
func (c *Catalog) dateOf(dir, id string) time.Time {
	if at, known := c.created[id]; known {
		return time.Unix(0, at)
	}
	var record struct {
		CreatedAt time.Time `json:"created_at"`
	}
	if err := files.ReadJSON(filepath.Join(dir, id+".json"), &record); err != nil || record.CreatedAt.IsZero() {
		return time.Time{}
	}
	c.created[id] = record.CreatedAt.UnixNano()
	c.unsaved++
	return time.Unix(0, c.created[id])
}
