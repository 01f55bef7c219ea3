package actions

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/whatsapp/connection"
)

// MaxPending is how many actions may wait for confirmation at once.
const MaxPending = 100

// Prepare records exactly what would go out, and to whom. It sends nothing.
func (l *Ledger) Prepare(ctx context.Context, draft Draft) (Action, error) {
	p, err := l.newPlan(ctx, draft)
	if err != nil {
		return Action{}, err
	}
	r := p.record
	recent, err := l.recent(r.CreatedAt.Add(-max(p.rules.ActionTTL, 24*time.Hour)))
	if err != nil {
		return Action{}, err
	}
	if count(recent, func(other *record) bool { return other.Status == Pending && r.CreatedAt.Before(other.ExpiresAt) }) >= MaxPending {
		return Action{}, errTooManyPending()
	}
	l.sweepFrozen(ctx)
	if err = steps(p.build, p.warnOfTimelock, p.judgeFlow); err == nil {
		r.Preview, r.Phrase = strings.Join(p.preview, "\n"), phrase(r.ID, p.kind, p.to.Chat, p.rules.Language)
		p.assess(recent)
		r.NeedsApproval = needsApproval(r.Risky, p.rules.Approval)
		r.become(Pending, "", r.CreatedAt)
		err = l.write(r)
	}
	if url, asks := errors.AsType[unfetched](err); asks {
		return p.askToFetch(url.address)
	}
	if err != nil {
		os.Remove(l.path(r.ID, frozenFile))
		return Action{}, err
	}
	if r, err = l.clearIfOvertaken(ctx, r); err != nil {
		return Action{}, err
	}
	return l.show(ctx, r)
}

func errTooManyPending() error {
	return domain.Errorf(domain.RateLimited, "%d actions are waiting for confirmation", MaxPending).WithHint("Confirm or cancel some, or let them expire.")
}

func (l *Ledger) newPlan(ctx context.Context, draft Draft) (*plan, error) {
	k, err := kindOf(&draft)
	if err != nil {
		return nil, err
	}
	rules, err := l.cfg.Gate.Policy(ctx)
	if err != nil {
		return nil, err
	}
	if err := rules.CheckSending(); err != nil {
		return nil, err
	}
	link, err := l.cfg.Connection.Report(ctx)
	if err != nil {
		return nil, err
	}
	now := l.cfg.Now()
	r := &record{
		Version: recordVersion, ID: domain.NewID[domain.ActionID](), Kind: k.name, Risky: k.grave,
		Message: domain.Outgoing{ID: connection.NewMessageID()}, CreatedAt: now, ExpiresAt: now.Add(rules.ActionTTL),
	}
	return &plan{Draft: draft, kind: k, ctx: ctx, ledger: l, rules: rules, link: link.State, record: r, out: &r.Message}, nil
}

func count(records []*record, matches func(*record) bool) (n int) {
	for _, r := range records {
		if matches(r) {
			n++
		}
	}
	return n
}
