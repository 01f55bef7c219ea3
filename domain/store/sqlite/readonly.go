package sqlite

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"os"
	"path/filepath"

	sqlite3 "modernc.org/sqlite/lib"
)

// readOptions make a connection read the file as it opens, so that a failure shows then and not in a query.
const readOptions = busyTimeout + "&_pragma=query_only(1)&_pragma=schema_version"

// OpenForReading opens a file that [OpenForWriting] has made. Its readers never wait for a writer,
// and also work on a disk that is full or read-only.
func OpenForReading(path string) (*sql.DB, error) {
	usual, usualErr := connect(path, readOptions+"&mode=rw")
	fileOnly, fileErr := connect(path, readOptions+"&mode=ro&immutable=1")
	withLog, logErr := connect(path, busyTimeout+"&_pragma=locking_mode(EXCLUSIVE)&_pragma=query_only(1)&_pragma=schema_version&mode=rw")
	if err := errors.Join(usualErr, fileErr, logErr); err != nil {
		return nil, err
	}
	return sql.OpenDB(readers{Connector: usual, path: path, fileOnly: fileOnly, withLog: withLog}), nil
}

// readers makes connections that share the log's index with other processes, through a file. Where that
// file cannot be made, nobody can write either, and a connection does without it for one transaction.
type readers struct {
	driver.Connector
	path string
	// fileOnly reads the database without its log. withLog keeps the index in memory, and locks all others out.
	fileOnly, withLog driver.Connector
}

func (r readers) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := r.Connector.Connect(ctx)
	if !CannotWrite(err) {
		return conn, err
	}
	alone := r.fileOnly
	if HasLog(r.path) {
		alone = r.withLog
	}
	conn, aloneErr := alone.Connect(ctx)
	if aloneErr != nil {
		return nil, err
	}
	return usedOnce{conn.(driverConn)}, nil
}

// usedOnce is a connection that the pool closes as soon as it is given back.
type usedOnce struct{ driverConn }

func (usedOnce) IsValid() bool { return false }

// LogOf is the path of a database's write-ahead log, which SQLite keeps beside the file and not beside a link to it.
func LogOf(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return path + "-wal"
}

// HasLog reports whether the database at path may have commits that are only in its write-ahead log.
func HasLog(path string) bool {
	info, err := os.Stat(LogOf(path))
	if err != nil {
		return !errors.Is(err, os.ErrNotExist)
	}
	return info.Size() > 0
}

// CannotWrite reports whether err is SQLite failing as it does on a disk that is full or read-only.
func CannotWrite(err error) bool {
	return code(err) == sqlite3.SQLITE_FULL || code(err) == sqlite3.SQLITE_IOERR || IsReadOnly(err)
}

// IsReadOnly reports whether err is SQLite failing as it does on a read-only disk.
func IsReadOnly(err error) bool {
	return code(err) == sqlite3.SQLITE_READONLY || code(err) == sqlite3.SQLITE_CANTOPEN
}

// Check looks for damage. It reads the whole file.
func Check(ctx context.Context, db *sql.DB) error {
	var verdict string
	if err := db.QueryRowContext(ctx, `PRAGMA quick_check(1)`).Scan(&verdict); err != nil {
		return err
	}
	if verdict != "ok" {
		return errors.New(verdict)
	}
	return nil
}
