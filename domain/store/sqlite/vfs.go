package sqlite

import (
	"errors"
	"sync"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// wipingVFS names SQLite's default VFS with one change: a page is written with its [unusedPart] zeroed.
// The driver has no interface for this, so it is done as a C program would: by copying two tables of functions.
const wipingVFS = "wamcp"

type (
	openFunc  = func(tls *libc.TLS, vfs, name, file uintptr, flags int32, outFlags uintptr) int32
	writeFunc = func(tls *libc.TLS, file, data uintptr, length int32, offset int64) int32
)

// wipingMethods is the method table of an open database file, followed by its original write function.
type wipingMethods struct {
	sqlite3.Tsqlite3_io_methods
	write uintptr
}

var (
	systemVFS uintptr
	// wipingTables has a wipingMethods for each of SQLite's tables that has been met, by address. None is ever freed.
	wipingTables   = map[uintptr]uintptr{}
	wipingTablesMu sync.Mutex
)

var registerVFS = sync.OnceValue(func() error {
	tls := libc.NewTLS()
	defer tls.Close()
	name, err := libc.CString(wipingVFS)
	if err != nil {
		return err
	}
	useSlots(tls)
	systemVFS = sqlite3.Xsqlite3_vfs_find(tls, 0)
	address := allocate[sqlite3.Tsqlite3_vfs](tls)
	if systemVFS == 0 || address == 0 {
		return errors.New("SQLite could not start")
	}
	vfs := at[sqlite3.Tsqlite3_vfs](address)
	*vfs = *at[sqlite3.Tsqlite3_vfs](systemVFS)
	vfs.FzName = name
	vfs.FxOpen = addressOf[openFunc](openWiping)
	if sqlite3.Xsqlite3_vfs_register(tls, address, 0) != sqlite3.SQLITE_OK {
		return errors.New("SQLite refused our layer of files")
	}
	return nil
})

func openWiping(tls *libc.TLS, _, name, file uintptr, flags int32, outFlags uintptr) int32 {
	open := functionAt[openFunc](at[sqlite3.Tsqlite3_vfs](systemVFS).FxOpen)
	if code := open(tls, systemVFS, name, file, flags, outFlags); code != sqlite3.SQLITE_OK || flags&sqlite3.SQLITE_OPEN_MAIN_DB == 0 {
		return code
	}
	wipingTablesMu.Lock()
	defer wipingTablesMu.Unlock()
	opened := at[sqlite3.Tsqlite3_file](file)
	table := wipingTables[opened.FpMethods]
	if table == 0 {
		table = allocate[wipingMethods](tls)
		if table == 0 {
			return sqlite3.SQLITE_NOMEM // SQLite closes the file
		}
		methods := at[wipingMethods](table)
		methods.Tsqlite3_io_methods = *at[sqlite3.Tsqlite3_io_methods](opened.FpMethods)
		methods.write = methods.FxWrite
		methods.FxWrite = addressOf[writeFunc](writeWiping)
		wipingTables[opened.FpMethods] = table
	}
	opened.FpMethods = table
	return sqlite3.SQLITE_OK
}

func writeWiping(tls *libc.TLS, file, data uintptr, length int32, offset int64) int32 {
	// SQLite writes one page at a time. wamcp's have the default size, and with smaller ones a file could soon pass [maxPages].
	const defaultPageSize = 4096
	if length >= defaultPageSize && offset%int64(length) == 0 {
		clear(unusedPart(unsafe.Slice(at[byte](data), length)))
	}
	write := functionAt[writeFunc](at[wipingMethods](at[sqlite3.Tsqlite3_file](file).FpMethods).write)
	return write(tls, file, data, length, offset)
}

// SQLite was translated from C. Its memory is outside Go's heap, and it holds pointers and functions as numbers.

func allocate[T any](tls *libc.TLS) uintptr {
	var value T
	return sqlite3.Xsqlite3_malloc(tls, int32(unsafe.Sizeof(value)))
}

func at[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

func functionAt[F any](address uintptr) F { return *(*F)(unsafe.Pointer(&address)) }

// addressOf takes a function that is declared at the top level, and so never moves.
func addressOf[F any](function F) uintptr { return *(*uintptr)(unsafe.Pointer(&function)) }
