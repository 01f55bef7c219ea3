package archive

import (
	"wamcp/domain"
)

// Timelock is the last that WhatsApp said of limiting the account, or zero.
func (r *Reader) Timelock() domain.Timelock { return metaJSON[domain.Timelock](r.txn, metaTimelock) }

func (w *writer) keepTimelock(lock *domain.Timelock) {
	if lock != nil && !lock.At.Before(metaJSON[domain.Timelock](w.txn, metaTimelock).At) {
		w.setMeta(metaTimelock, w.encode(lock))
	}
}
