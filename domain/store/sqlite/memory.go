package sqlite

import (
	"sync"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// The driver's allocator rounds each size up to a power of two. A cached page is 4,096 bytes and a header, so
// every cache would take twice its size. Allocations of about that size therefore get slots that fit them.
const (
	// sizePrefix precedes each of SQLite's allocations, and holds its size.
	sizePrefix    = 8
	slotSize      = 4480
	slotsPerBlock = 256
)

type (
	mallocFunc  = func(tls *libc.TLS, size int32) uintptr
	freeFunc    = func(tls *libc.TLS, address uintptr)
	reallocFunc = func(tls *libc.TLS, address uintptr, size int32) uintptr
)

var (
	systemMemory sqlite3.Tsqlite3_mem_methods
	// freeSlots are used again, and never given back to the system.
	freeSlots   []uintptr
	freeSlotsMu sync.Mutex
)

// useSlots must come before SQLite starts. Later, SQLite refuses it and keeps its own allocator. So no allocation
// predates it, and the size in the prefix alone tells a slot from the driver's memory.
func useSlots(tls *libc.TLS) {
	const argumentSize = 8
	frame := tls.Alloc(argumentSize + int(unsafe.Sizeof(systemMemory)))
	defer tls.Free(argumentSize + int(unsafe.Sizeof(systemMemory)))
	table := frame + argumentSize
	if sqlite3.Xsqlite3_config(tls, sqlite3.SQLITE_CONFIG_GETMALLOC, libc.VaList(frame, table)) != sqlite3.SQLITE_OK {
		return
	}
	methods := at[sqlite3.Tsqlite3_mem_methods](table)
	systemMemory = *methods
	methods.FxMalloc = addressOf[mallocFunc](malloc)
	methods.FxFree = addressOf[freeFunc](free)
	methods.FxRealloc = addressOf[reallocFunc](realloc)
	sqlite3.Xsqlite3_config(tls, sqlite3.SQLITE_CONFIG_MALLOC, libc.VaList(frame, table))
}

func takesSlot(size int32) bool { return 4096 <= size && size <= slotSize-sizePrefix }

func sizeAt(address uintptr) int32 { return int32(*at[int64](address - sizePrefix)) }

func malloc(tls *libc.TLS, size int32) uintptr {
	systemMalloc := functionAt[mallocFunc](systemMemory.FxMalloc)
	if !takesSlot(size) {
		return systemMalloc(tls, size)
	}
	freeSlotsMu.Lock()
	defer freeSlotsMu.Unlock()
	if len(freeSlots) == 0 {
		block := systemMalloc(tls, slotSize*slotsPerBlock)
		if block == 0 {
			return 0
		}
		for i := range uintptr(slotsPerBlock) {
			freeSlots = append(freeSlots, block+i*slotSize+sizePrefix)
		}
	}
	slot := freeSlots[len(freeSlots)-1]
	freeSlots = freeSlots[:len(freeSlots)-1]
	*at[int64](slot - sizePrefix) = int64(size)
	return slot
}

func free(tls *libc.TLS, address uintptr) {
	if !takesSlot(sizeAt(address)) {
		functionAt[freeFunc](systemMemory.FxFree)(tls, address)
		return
	}
	freeSlotsMu.Lock()
	defer freeSlotsMu.Unlock()
	freeSlots = append(freeSlots, address)
}

func realloc(tls *libc.TLS, address uintptr, size int32) uintptr {
	oldSize := sizeAt(address)
	if !takesSlot(oldSize) && !takesSlot(size) {
		return functionAt[reallocFunc](systemMemory.FxRealloc)(tls, address, size)
	}
	moved := malloc(tls, size)
	if moved != 0 {
		copy(unsafe.Slice(at[byte](moved), size), unsafe.Slice(at[byte](address), oldSize))
		free(tls, address)
	}
	return moved
}
