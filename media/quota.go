package media

import (
	"context"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

const (
	// fetchedMarker is in the folder of each file that came from WhatsApp. Its modification time is when the file was last used.
	fetchedMarker = ".fetched"
	// scratchPrefix starts the name of temporary files, which only a killed process leaves behind.
	scratchPrefix = ".scratch-"
	scratchMaxAge = 2 * time.Hour
	// recountAfter bounds how long other processes' downloads go unnoticed.
	recountAfter = time.Minute
)

// usage is an estimate of the bytes under the quota, which saves a walk of the library for each download.
type usage struct {
	sync.Mutex
	bytes   int64
	counted time.Time
}

// evictable is a file that can be fetched again.
type evictable struct {
	dir   string
	bytes int64
	used  time.Time
}

// makeRoom evicts the files used longest ago until size more bytes fit, with a tenth of the quota to spare.
func (l *Library) makeRoom(ctx context.Context, size, quota int64) error {
	l.usage.Lock()
	defer l.usage.Unlock()
	l.usage.bytes += size
	if l.usage.bytes <= quota && time.Since(l.usage.counted) < recountAfter {
		return nil
	}
	files, err := l.listEvictable(ctx)
	if err != nil {
		return err
	}
	total := size
	for _, file := range files {
		total += file.bytes
	}
	if total > quota {
		slices.SortFunc(files, func(a, b evictable) int { return a.used.Compare(b.used) })
		for ; len(files) > 0 && total > quota-quota/10; files = files[1:] {
			if err := os.RemoveAll(files[0].dir); err != nil {
				return err
			}
			total -= files[0].bytes
		}
	}
	l.usage.bytes = total
	l.usage.counted = time.Now()
	return nil
}

// listEvictable also removes old scratch files.
func (l *Library) listEvictable(ctx context.Context) (files []evictable, err error) {
	entries, err := os.ReadDir(l.cfg.Profile.Media())
	if err != nil {
		return nil, err
	}
	removeOldScratch(l.cfg.Profile.Media())
	for _, entry := range entries {
		dir := filepath.Join(l.cfg.Profile.Media(), entry.Name())
		sum, notHash := hex.DecodeString(entry.Name())
		mark, notFetched := os.Stat(filepath.Join(dir, fetchedMarker))
		if notHash != nil || notFetched != nil {
			continue
		}
		_, imported, err := l.usesOf(ctx, sum)
		if err != nil {
			return nil, err
		}
		if imported == 0 {
			files = append(files, evictable{dir, folderSize(dir), mark.ModTime()})
		}
	}
	return files, nil
}

// removeOldScratch looks in the library's folder, where downloads start, and in each file's, where it is read.
func removeOldScratch(library string) {
	for _, pattern := range []string{scratchPrefix + "*", "*/" + scratchPrefix + "*"} {
		names, _ := fs.Glob(os.DirFS(library), pattern) // only a malformed pattern fails
		for _, name := range names {
			path := filepath.Join(library, name)
			if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > scratchMaxAge {
				os.RemoveAll(path)
			}
		}
	}
}

// folderSize counts a file with two names once, and ignores files that another process removes meanwhile.
func folderSize(dir string) (bytes int64) {
	entries, _ := os.ReadDir(dir)
	var counted []os.FileInfo
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && !slices.ContainsFunc(counted, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
			counted = append(counted, info)
			bytes += info.Size()
		}
	}
	return bytes
}
