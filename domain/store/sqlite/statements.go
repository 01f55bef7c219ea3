package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
)

// maxStatements is several times what any one task uses. Some statements have IDs in their text, so they are not finite.
const maxStatements = 256

// keepingStatements makes connections that keep their prepared statements after these are closed,
// because preparing one takes longer than running it.
type keepingStatements struct{ driver.Connector }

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

func (k keepingStatements) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := k.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &keeper{conn.(driverConn), map[string]driverStmt{}}, nil
}

type keeper struct {
	driverConn
	// idle has the statements that nobody holds, by their text.
	idle map[string]driverStmt
}

type lent struct {
	driverStmt
	keeper *keeper
	query  string
}

func (k *keeper) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	if statement := k.idle[query]; statement != nil {
		delete(k.idle, query)
		return lent{statement, k, query}, nil
	}
	statement, err := k.driverConn.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	return lent{statement.(driverStmt), k, query}, nil
}

// Close gives the statement back. database/sql calls it once, before it closes the connection.
func (l lent) Close() (err error) {
	if l.keeper.idle[l.query] != nil {
		return l.driverStmt.Close()
	}
	if len(l.keeper.idle) >= maxStatements {
		err = l.keeper.forget()
	}
	l.keeper.idle[l.query] = l.driverStmt
	return err
}

func (k *keeper) Close() error { return errors.Join(k.forget(), k.driverConn.Close()) }

func (k *keeper) forget() (err error) {
	for _, statement := range k.idle {
		err = errors.Join(err, statement.Close())
	}
	clear(k.idle)
	return err
}
