package actions

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/policy"
	"wamcp/domain/text"
	"wamcp/domain/whatsapp"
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
	p.recent, err = l.recent(r.CreatedAt.Add(-max(p.rules.ActionTTL, 24*time.Hour)))
	if err != nil {
		return Action{}, err
	}
	// It goes by the recorded expiry. Otherwise a tool could shorten action_ttl to make room, and the
	// actions that had stopped counting would be pending again once the owner restored the setting.
	isOver := func(other *record) bool { return other.Status != Pending || !r.CreatedAt.Before(other.ExpiresAt) }
	if len(slices.DeleteFunc(slices.Clone(p.recent), isOver)) >= MaxPending {
		return Action{}, errTooManyPending()
	}
	l.sweepFrozen(ctx)
	err = runSteps(p.build, p.warnOfTimelock, p.assessLeak)
	if err == nil {
		p.finish()
		p.assess()
		r.NeedsApproval = needsApproval(r.Risky, p.rules.Approval)
		r.setStatus(Pending, "", r.CreatedAt)
		err = l.write(r)
	}
	if errors.Is(err, errURLUnapproved) {
		return p.askToFetch()
	}
	if err != nil {
		os.Remove(l.path(r.ID, frozenFile))
		return Action{}, err
	}
	if r, err = l.clearIfLostMeanwhile(ctx, r); err != nil {
		return Action{}, err
	}
	return l.show(ctx, r)
}

func errTooManyPending() error {
	return domain.Errorf(domain.RateLimited, "%d actions are waiting for confirmation", MaxPending).WithHint("Confirm or cancel some, or let them expire.")
}

func (l *Ledger) newPlan(ctx context.Context, draft Draft) (*plan, error) {
	selector, err := draft.chatSelector()
	if err != nil {
		return nil, err
	}
	k, err := draft.findKind()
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
	r := l.newRecord(k.name, rules)
	r.Message = domain.Outgoing{ID: whatsapp.NewMessageID(), Act: k.act}
	return &plan{
		Draft: draft, kind: k, ctx: ctx, ledger: l, rules: rules, state: link.State,
		record: r, out: &r.Message, selector: selector, verb: text.T(rules.Language, k.verb),
	}, nil
}

func (l *Ledger) newRecord(kind Kind, rules policy.Policy) *record {
	now := l.cfg.Now()
	return &record{Version: recordVersion, ID: domain.NewID[domain.ActionID](), Kind: kind, CreatedAt: now, ExpiresAt: now.Add(rules.ActionTTL)}
}
