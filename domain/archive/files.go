package archive

import (
	"context"

	"wamcp/domain"
)

// Attachment returns a message and how to get its file. The file is nil if there is none.
func (r *Reader) Attachment(id domain.MessageID) (domain.Message, *domain.File, error) {
	m, err := r.message(id)
	if err != nil {
		return domain.Message{}, nil, err
	}
	var file domain.File
	if !r.one(`SELECT sha256, ticket FROM files WHERE key = ?`, args{m.key}, &file.SHA256, &file.Ticket) {
		return r.show(&m), nil, nil
	}
	return r.show(&m), &file, nil
}

// SweepFiles calls remove with the hash of each file that only deleted messages had.
func (a *Archive) SweepFiles(ctx context.Context, remove func(sha256 []byte) error) error {
	var dropped, orphans [][]byte
	err := transact(ctx, a.reads, func(t *txn) error {
		if dropped = column[[]byte](t, `SELECT sha256 FROM dropped_files`); len(dropped) > 0 {
			orphans = column[[]byte](t, `SELECT sha256 FROM dropped_files d WHERE NOT EXISTS (SELECT 1 FROM files f WHERE f.sha256 = d.sha256)`)
		}
		return nil
	})
	if err != nil || len(dropped) == 0 {
		return err
	}
	for _, sum := range orphans {
		if err := remove(sum); err != nil {
			return err
		}
	}
	return a.write(ctx, Retention{}, func(w *writer) error {
		for _, sum := range dropped {
			w.exec(`DELETE FROM dropped_files WHERE sha256 = ?`, sum)
		}
		return nil
	})
}
