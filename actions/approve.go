package actions

import (
	"context"
	"crypto/rand"
	"maps"
	"sync"
	"time"

	"wamcp/domain"
)

// questionTTL is how long a question to a person can be answered.
const questionTTL = 5 * time.Minute

// Decision is a person's answer about an action.
type Decision struct {
	Approves bool
	// Trusts, with Approves, also adds the action's chat to trusted_chats. Offer it only where [Action.CanTrust].
	Trusts bool
	// By is who answered, as far as wamcp can tell, and How is where: "at a terminal".
	By, How string
}

// Decide records a person's yes, or cancels the action on their no. It sends nothing.
func (l *Ledger) Decide(ctx context.Context, id domain.ActionID, d Decision) error {
	_, err := l.update(ctx, id, func(r *record) error {
		switch now := l.cfg.Now(); {
		case r.Status == Expired:
			return errExpired()
		case r.Status != Pending:
			return ErrNotPending(r.Status)
		case !d.Approves:
			r.become(Cancelled, "declined "+d.How, now)
			r.Steps[len(r.Steps)-1].By = d.By
			return l.distrust(ctx, r)
		}
		return l.approve(ctx, r, d)
	})
	return err
}

// approve records a yes. If the chat cannot be trusted as the person asked, nothing is recorded.
func (l *Ledger) approve(ctx context.Context, r *record, d Decision) error {
	if d.Trusts && r.Shown != nil && r.Target.ChatID != "" {
		if err := l.trust(ctx, r, d); err != nil {
			return err
		}
	}
	if !r.Approved {
		r.Approved = true
		r.Steps = append(r.Steps, Step{At: l.cfg.Now(), Event: "approved", Detail: d.How, By: d.By})
	}
	return nil
}

// ErrNotPending refuses a decision that comes too late.
func ErrNotPending(status Status) error {
	return domain.Errorf(domain.InvalidRequest, "the action is %s, and only a pending one can be approved", status).WithRemedy(ListPending)
}

// questions are those that this process has put to a person through a client, by nonce.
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
	q, now, nonce := &l.questions, l.cfg.Now(), rand.Text()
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
