package profile

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// Entry is a record's place in a list. Created is zero if the record cannot be read.
type Entry struct {
	ID      string
	Created time.Time
}

// Catalog orders the records of a folder, so that a page of them can be loaded without the rest.
// It reads each record once, since none changes its date. The zero value is ready, and safe for concurrent use.
type Catalog struct {
	mu      sync.Mutex
	created map[string]time.Time
}

// NewestFirst lists the files ID.json of dir, for each ID that isID accepts.
func (c *Catalog) NewestFirst(dir string, isID func(string) bool) ([]Entry, error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.created == nil {
		c.created = map[string]time.Time{}
	}
	var entries []Entry
	for _, file := range files {
		id, isRecord := strings.CutSuffix(file.Name(), ".json")
		if !isRecord || !isID(id) {
			continue
		}
		if c.created[id].IsZero() {
			var record struct {
				CreatedAt time.Time `json:"created_at"`
			}
			_ = ReadJSON(filepath.Join(dir, file.Name()), &record) // whoever loads it reports that
			c.created[id] = record.CreatedAt
		}
		entries = append(entries, Entry{id, c.created[id]})
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(a.ID, b.ID)) })
	return entries, nil
}
