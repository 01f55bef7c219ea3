package whatsapp

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"wamcp/domain/store/sqlite"
	"wamcp/domain/whatsapp/inbound"
)

// The key store holds messages in two of whatsmeow's tables. Each one that arrives is in the event buffer until the archive
// has it, and each one sent stays in the retry buffer, for a recipient who asks for it to be encrypted again.

// retryLife is how long a sent message is kept for that. It is whatsmeow's own limit, which it applies only when it next sends.
const retryLife = 7 * 24 * time.Hour

// startTidying has old sent messages dropped and the log emptied, until stopTidying. Every message passes through that log.
func (d *Device) startTidying() {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	d.stopTidying = func() {
		cancel()
		running.Wait()
	}
	running.Go(func() {
		var dropped time.Time
		for {
			select {
			case <-time.After(time.Second):
			case <-ctx.Done():
				return
			}
			var err error
			if time.Since(dropped) > time.Hour {
				dropped = time.Now()
				_, err = d.db.ExecContext(ctx, `DELETE FROM whatsmeow_retry_buffer WHERE timestamp < ?`, dropped.Add(-retryLife).UnixMilli())
			}
			if err = errors.Join(err, sqlite.EmptyLog(ctx, d.opts.Keys)); err != nil && ctx.Err() == nil {
				d.opts.Log.Debug("the key store was not tidied", "error", err)
			}
		}
	})
}

// ScrubKeys takes the words of deleted messages out of the key store at path, if there is one, which another process may have open.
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
			_, err = db.ExecContext(ctx, `DELETE FROM whatsmeow_retry_buffer WHERE message_id = ?`, id)
		case gone[sent.Quotes]:
			_, err = db.ExecContext(ctx, `UPDATE whatsmeow_retry_buffer SET plaintext = ? WHERE message_id = ?`, sent.WithoutQuote(), id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sentMessages reads the retry buffer, by ID.
func sentMessages(ctx context.Context, db *sql.DB) (map[string]inbound.Sent, error) {
	rows, err := db.QueryContext(ctx, `SELECT message_id, plaintext FROM whatsmeow_retry_buffer`)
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

// CleanRawForm is [inbound.CleanRawForm].
func CleanRawForm(raw []byte) []byte { return inbound.CleanRawForm(raw) }
