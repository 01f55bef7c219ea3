package sqlite

import (
	"bytes"
	"path/filepath"
	"sync"
	"testing"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

func TestCachedPagesTakeSlots(t *testing.T) {
	const pages = 4 * slotsPerBlock
	db, err := OpenForWriting(filepath.Join(t.TempDir(), "a.db"), LargeCache)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := db.ExecContext(t.Context(), `CREATE TABLE t AS SELECT randomblob(4096 * ?)`, pages); err != nil {
		t.Fatal(err)
	}
	countFree := func() int {
		freeSlotsMu.Lock()
		defer freeSlotsMu.Unlock()
		return len(freeSlots)
	}
	before := countFree()
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}
	if freed := countFree() - before; freed < pages {
		t.Errorf("a cache of %d pages had %d slots", pages, freed)
	}
}

func TestAnAllocationKeepsItsContentAndSizeInAndOutOfASlot(t *testing.T) {
	if err := registerVFS(); err != nil {
		t.Fatal(err)
	}
	tls := libc.NewTLS()
	defer tls.Close()
	content := bytes.Repeat([]byte("12345678"), 100)
	address := sqlite3.Xsqlite3_malloc(tls, int32(len(content)))
	copy(unsafe.Slice(at[byte](address), len(content)), content)
	for _, size := range []int32{4088, 4096, slotSize - sizePrefix, slotSize, 4200, 800} {
		address = sqlite3.Xsqlite3_realloc(tls, address, size)
		// SQLite's own function reads the prefix.
		if got := sqlite3.Xsqlite3_msize(tls, address); got != uint64(size) || sizeAt(address) != size {
			t.Errorf("%d bytes are told as %d and %d", size, got, sizeAt(address))
		}
		if !bytes.Equal(unsafe.Slice(at[byte](address), len(content)), content) {
			t.Errorf("the content changed at %d bytes", size)
		}
	}
	sqlite3.Xsqlite3_free(tls, address)
}

func TestSlotsAreAlignedAndNeverShared(t *testing.T) {
	if err := registerVFS(); err != nil {
		t.Fatal(err)
	}
	const size = slotSize - sizePrefix
	var threads sync.WaitGroup
	for mark := range byte(4) {
		threads.Go(func() {
			tls := libc.NewTLS()
			defer tls.Close()
			content := bytes.Repeat([]byte{mark}, size)
			slots := make([]uintptr, 2*slotsPerBlock)
			for i := range slots {
				slots[i] = sqlite3.Xsqlite3_malloc(tls, size)
				copy(unsafe.Slice(at[byte](slots[i]), size), content)
			}
			for _, slot := range slots {
				if slot%8 != 0 || sizeAt(slot) != size || !bytes.Equal(unsafe.Slice(at[byte](slot), size), content) {
					t.Errorf("the slot at %#x is misaligned or was overwritten", slot)
				}
				sqlite3.Xsqlite3_free(tls, slot)
			}
		})
	}
	threads.Wait()
}
