package sqlite

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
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
