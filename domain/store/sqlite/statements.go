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

func (c cachingConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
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

func (c *cachingConn) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	if statement := c.idle[query]; statement != nil {
		delete(c.idle, query)
		return cachedStmt{statement, c, query}, nil
	}
	statement, err := c.driverConn.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	return cachedStmt{statement.(driverStmt), c, query}, nil
}

// Close gives the statement back. database/sql calls it once, before it closes the connection.
func (s cachedStmt) Close() (err error) {
	if s.conn.idle[s.query] != nil {
		return s.driverStmt.Close()
	}
	if len(s.conn.idle) >= maxStatements {
		err = s.conn.closeIdle()
	}
	s.conn.idle[s.query] = s.driverStmt
	return err
}

func (c *cachingConn) Close() error { return errors.Join(c.closeIdle(), c.driverConn.Close()) }

func (c *cachingConn) closeIdle() (err error) {
	for _, statement := range c.idle {
		err = errors.Join(err, statement.Close())
	}
	clear(c.idle)
	return err
}
