package whatsapp

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/sqlite"
	"wamcp/domain/waits"
	"wamcp/domain/whatsapp/inbound"
)

// The key store holds messages in two of whatsmeow's tables. Each one that arrives is in the event buffer until the archive
// has it, and each one sent stays in the retry buffer, for a recipient who asks for it to be encrypted again.

// retryLife is how long a sent message is kept for that. It is whatsmeow's own limit, which it applies only when it next sends.
const retryLife = 7 * 24 * time.Hour

// Tidy drops old sent messages, and empties the write-ahead log, through which every message passes. It runs until ctx ends.
func (d *Device) Tidy(ctx context.Context) {
	var dropped time.Time
	for waits.Sleep(ctx, time.Second) {
		var err error
		if time.Since(dropped) > time.Hour {
			dropped = time.Now()
			_, err = d.db.ExecContext(ctx, sqlDeleteOldSent, dropped.Add(-retryLife).UnixMilli())
		}
		err = errors.Join(err, sqlite.EmptyLog(ctx, d.opts.Keys))
		if err != nil && ctx.Err() == nil {
			d.opts.Log.Debug("the key store was not tidied", "error", err)
		}
	}
}

// ScrubKeys removes the text of deleted messages from the key store at path, if there is one, which another process may have open.
// gone picks the deleted ones among some IDs. If the store is busy, the error is [sqlite.ErrInUse].
func ScrubKeys(ctx context.Context, path string, gone func(ids []string) (map[string]bool, error)) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	db, err := sqlite.OpenForUpkeep(path)
	if err != nil {
		return err
	}
	err = errors.Join(forgetSent(ctx, db, gone), db.Close())
	if sqlite.IsBusy(err) {
		return sqlite.ErrInUse
	}
	if err != nil {
		return err
	}
	return sqlite.EmptyLog(ctx, path)
}

func forgetSent(ctx context.Context, db *sql.DB, pickGone func(ids []string) (map[string]bool, error)) error {
	all, err := sentMessages(ctx, db)
	if err != nil {
		return err
	}
	var ids []string
	for id, sent := range all {
		ids = append(ids, id, sent.Edits, sent.Quotes)
	}
	gone, err := pickGone(slices.DeleteFunc(ids, func(id string) bool { return id == "" }))
	if err != nil {
		return err
	}
	for id, sent := range all {
		switch {
		case gone[id], gone[sent.Edits]:
			_, err = db.ExecContext(ctx, sqlDeleteSent, id)
		case gone[sent.Quotes]:
			_, err = db.ExecContext(ctx, sqlRewriteSent, sent.WithoutQuote(), id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sentMessages reads the retry buffer, by ID.
func sentMessages(ctx context.Context, db *sql.DB) (map[string]inbound.Sent, error) {
	rows, err := db.QueryContext(ctx, sqlListSent)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := map[string]inbound.Sent{}
	for rows.Next() {
		var id string
		var plaintext []byte
		if err := rows.Scan(&id, &plaintext); err != nil {
			return nil, err
		}
		all[id] = inbound.ReadSent(plaintext)
	}
	return all, rows.Err()
}

// ForgetNames removes a person's names from the key store at path, if there is one. Any process may call it.
// The keys for writing to them stay, under their addresses.
func ForgetNames(ctx context.Context, path string, addresses []domain.Address) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	db, err := sqlite.OpenForWriting(path)
	if err != nil {
		return err
	}
	defer db.Close()
	for _, address := range addresses {
		if _, err := db.ExecContext(ctx, sqlDeleteContact, address); err != nil {
			return err
		}
	}
	if err := sqlite.EmptyLog(ctx, path); !errors.Is(err, sqlite.ErrInUse) {
		return err
	}
	return nil // the process that is using the store empties the log in [Device.Tidy]
}
