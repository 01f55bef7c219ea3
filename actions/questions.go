package actions

import (
	"crypto/rand"
	"maps"
	"sync"
	"time"

	"wamcp/domain"
)

// questionTTL is how long a question to a person can be answered.
const questionTTL = 5 * time.Minute

// questions are the open questions that this process has put to a person through a client, by nonce.
type questions struct {
	mu   sync.Mutex
	open map[string]question
}

type question struct {
	action  domain.ActionID
	expires time.Time
}

// Ask returns a nonce that must come back with a person's answer about an action.
func (l *Ledger) Ask(id domain.ActionID) (nonce string) {
	q := &l.questions
	now := l.cfg.Now()
	nonce = rand.Text()
	q.mu.Lock()
	defer q.mu.Unlock()
	maps.DeleteFunc(q.open, func(_ string, old question) bool { return !now.Before(old.expires) })
	q.open[nonce] = question{id, now.Add(questionTTL)}
	return nonce
}

// Redeem spends a nonce, and reports whether [Ledger.Ask] gave it for this action a short while ago.
func (l *Ledger) Redeem(id domain.ActionID, nonce string) bool {
	q := &l.questions
	q.mu.Lock()
	defer q.mu.Unlock()
	asked, found := q.open[nonce]
	delete(q.open, nonce)
	return found && asked.action == id && l.cfg.Now().Before(asked.expires)
}
