package archive

import (
	"encoding/json"

	"wamcp/domain"
)

const metaTimelock = "timelock"

// Timelock is the last that WhatsApp said of limiting the account, or zero.
func (r *Reader) Timelock() domain.Timelock { return r.timelock() }

func (t *txn) timelock() (lock domain.Timelock) {
	if encoded := t.meta(metaTimelock); encoded != "" {
		t.fail(json.Unmarshal([]byte(encoded), &lock))
	}
	return lock
}

func (w *writer) keepTimelock(lock *domain.Timelock) {
	if lock != nil && !lock.At.Before(w.timelock().At) {
		w.setMeta(metaTimelock, w.encode(lock))
	}
}
