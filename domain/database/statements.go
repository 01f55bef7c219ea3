package database

import (
	"context"
	"database/sql/driver"
	"errors"
)

// maxStatements is several times what any one task uses. Some statements have IDs in their text, so they are not finite.
const maxStatements = 256

// keepingStatements makes connections that keep their prepared statements after these are closed,
// because preparing one takes longer than running it. Two statements with one text must not run at once on a connection.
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
	return &keeper{conn.(driverConn), map[string]kept{}}, nil
}

type keeper struct {
	driverConn
	statements map[string]kept
}

type kept struct{ driverStmt }

func (kept) Close() error { return nil }

func (k *keeper) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	if _, known := k.statements[query]; !known {
		statement, err := k.driverConn.PrepareContext(ctx, query)
		if err != nil {
			return nil, err
		}
		k.statements[query] = kept{statement.(driverStmt)}
	}
	return k.statements[query], nil
}

// ResetSession runs between two uses of the connection, when no statement is open.
func (k *keeper) ResetSession(ctx context.Context) error {
	if len(k.statements) > maxStatements && k.forget() != nil {
		return driver.ErrBadConn
	}
	return k.driverConn.ResetSession(ctx)
}

func (k *keeper) Close() error { return errors.Join(k.forget(), k.driverConn.Close()) }

func (k *keeper) forget() (err error) {
	for _, statement := range k.statements {
		err = errors.Join(err, statement.driverStmt.Close())
	}
	clear(k.statements)
	return err
}
