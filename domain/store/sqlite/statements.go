package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
)

// maxStatements is several times what any one task uses. Some statements have IDs in their text, so they are not finite.
const maxStatements = 256

// cachingConnector makes connections that keep their prepared statements after these are closed,
// because preparing one takes longer than running it.
type cachingConnector struct{ driver.Connector }

type driverConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.Pinger
	driver.SessionResetter
	driver.Validator
}

type driverStmt interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

func (k cachingConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := k.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &cachingConn{conn.(driverConn), map[string]driverStmt{}}, nil
}

type cachingConn struct {
	driverConn
	// idle has the statements that nobody holds, by their text.
	idle map[string]driverStmt
}

type cachedStmt struct {
	driverStmt
	conn  *cachingConn
	query string
}

func (k *cachingConn) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	if statement := k.idle[query]; statement != nil {
		delete(k.idle, query)
		return cachedStmt{statement, k, query}, nil
	}
	statement, err := k.driverConn.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	return cachedStmt{statement.(driverStmt), k, query}, nil
}

// Close gives the statement back. database/sql calls it once, before it closes the connection.
func (l cachedStmt) Close() (err error) {
	if l.conn.idle[l.query] != nil {
		return l.driverStmt.Close()
	}
	if len(l.conn.idle) >= maxStatements {
		err = l.conn.closeIdle()
	}
	l.conn.idle[l.query] = l.driverStmt
	return err
}

func (k *cachingConn) Close() error { return errors.Join(k.closeIdle(), k.driverConn.Close()) }

func (k *cachingConn) closeIdle() (err error) {
	for _, statement := range k.idle {
		err = errors.Join(err, statement.Close())
	}
	clear(k.idle)
	return err
}
