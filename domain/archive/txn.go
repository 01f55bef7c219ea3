package archive

import (
	"context"
	"database/sql"
	"errors"
	"strconv"
	"strings"
)

// txn is a transaction whose first failure sticks: later statements do nothing and find
// nothing, and [transact] returns that failure in place of whatever was made of their results.
type txn struct {
	tx         *sql.Tx
	err        error
	statements map[string]*sql.Stmt
	parties    map[int64]*party
	// ctx ends the transaction, between statements and between rows. interrupt ends a query under way.
	ctx, interrupt context.Context
}

// args are a statement's parameters.
type args = []any

func transact(ctx context.Context, db *sql.DB, work func(*txn) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // does nothing after a commit
	t := &txn{tx: tx, statements: map[string]*sql.Stmt{}, parties: map[int64]*party{}, ctx: ctx, interrupt: context.Background()}
	err = work(t)
	switch {
	case t.err != nil && ctx.Err() != nil:
		return ctx.Err()
	case t.err != nil:
		return t.err
	case err != nil:
		return err
	}
	return tx.Commit()
}

// interruptibly lets the end of the transaction's context stop the queries that start before done is called,
// at the cost of a goroutine each. The driver can stop a query only until its first row, so one that
// may look long for a later row must find them all first, as an aggregate or a sort does.
func (t *txn) interruptibly() (done func()) {
	before := t.interrupt
	t.interrupt = t.ctx
	return func() { t.interrupt = before }
}

func (t *txn) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

func (t *txn) prepared(query string) *sql.Stmt {
	statement := t.statements[query]
	if statement == nil && t.err == nil {
		statement, t.err = t.tx.Prepare(query)
		t.statements[query] = statement
	}
	return statement
}

// exec runs a statement and reports whether it changed any row.
func (t *txn) exec(query string, params ...any) bool {
	statement := t.prepared(query)
	if t.err != nil {
		return false
	}
	result, err := statement.Exec(params...)
	if err != nil {
		t.fail(err)
		return false
	}
	changed, err := result.RowsAffected()
	t.fail(err)
	return changed > 0
}

// one scans the first row into dest and reports whether there was one.
func (t *txn) one(query string, params args, dest ...any) bool {
	statement := t.prepared(query)
	if t.err != nil {
		return false
	}
	err := statement.QueryRowContext(t.interrupt, params...).Scan(dest...)
	if !errors.Is(err, sql.ErrNoRows) {
		t.fail(err)
	}
	return err == nil
}

// each scans every row into dest and calls visit, which must not run the same query.
func (t *txn) each(query string, params args, visit func(), dest ...any) {
	statement := t.prepared(query)
	if t.err != nil {
		return
	}
	rows, err := statement.QueryContext(t.interrupt, params...)
	if err != nil {
		t.fail(err)
		return
	}
	defer rows.Close()
	for t.err == nil && rows.Next() {
		if t.fail(rows.Scan(dest...)); t.err == nil {
			visit()
		}
	}
	t.fail(rows.Err())
}

// number is the value of a query for one integer, or 0 if it finds no row or NULL.
func (t *txn) number(query string, params ...any) int64 {
	var n sql.NullInt64
	t.one(query, params, &n)
	return n.Int64
}

// column collects the results of a query for one column.
func column[T any](t *txn, query string, params ...any) []T {
	var all []T
	var value T
	t.each(query, params, func() { all = append(all, value) }, &value)
	return all
}

// packed reads columns of integers from a query that gives each as one group_concat.
// For thousands of rows that is twice as fast as handing them over one by one.
func (t *txn) packed(query string, params args, columns ...*[]int64) {
	texts, dest := make([]sql.NullString, len(columns)), make([]any, len(columns))
	for i := range texts {
		dest[i] = &texts[i]
	}
	if !t.one(query, params, dest...) || !texts[0].Valid {
		return
	}
	for i, column := range columns {
		for digits := range strings.SplitSeq(texts[i].String, ",") {
			n, err := strconv.ParseInt(digits, 10, 64)
			t.fail(err)
			*column = append(*column, n)
		}
	}
}
