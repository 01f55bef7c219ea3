package archive

import (
	"context"

	"wamcp/domain"
)

func (w *writer) storeSealed(s domain.Sealed) {
	w.exec(`INSERT OR IGNORE INTO sealed (bucket, wa_id, id, envelope) VALUES (?, ?, ?, ?)`,
		bucketOf(s.Target.ID), s.Target.ID, s.ID, s.Envelope)
}

// Unsealer decrypts a change, if it can by now.
type Unsealer func(context.Context, domain.Sealed) (batch domain.Batch, opened bool, err error)

// Unseal passes to open each encrypted change whose target has arrived since it was last tried, and applies the result.
func (a *Archive) Unseal(ctx context.Context, open Unsealer, opts WriteOptions) error {
	ready, err := Inspect(ctx, a, func(b Bookkeeping) []domain.Sealed {
		var s domain.Sealed
		return collect(b.txn, `SELECT wa_id, id, envelope FROM sealed WHERE NOT tried`, nil, &s, &s.Target.ID, &s.ID, &s.Envelope)
	})
	if err != nil || len(ready) == 0 {
		return err
	}
	// Opening happens under the write lock, so that a target cannot arrive between a failure and its record.
	return a.write(ctx, opts, func(w *writer) error {
		for _, s := range ready {
			batch, opened, err := open(ctx, s)
			if err != nil {
				return err
			}
			outcome := `UPDATE sealed SET tried = 1`
			if opened {
				outcome = `DELETE FROM sealed`
				w.exec(`DELETE FROM changes WHERE bucket = ? AND wa_id = ? AND kind = ?`, bucketOf(s.Target.ID), s.Target.ID, int(domain.ChangeSealedEdit))
				w.apply(batch)
			}
			w.exec(outcome+` WHERE (bucket, wa_id, id) = (?, ?, ?)`, bucketOf(s.Target.ID), s.Target.ID, s.ID)
		}
		return nil
	})
}
