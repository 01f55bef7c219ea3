package actions

import (
	"context"
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/settings"
)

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
		switch {
		case r.Status == Expired:
			return errExpired()
		case r.Status != Pending:
			return ErrNotPending(r.Status)
		case !d.Approves:
			r.setStatus(Cancelled, "declined "+d.How, l.cfg.Now())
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

// trust adds the chat of r to trusted_chats, for the person who made a decision.
func (l *Ledger) trust(ctx context.Context, r *record, d Decision) error {
	rules, err := l.cfg.Policies.Current()
	if err != nil || slices.Contains(rules.TrustedChats, r.Target.ChatID) {
		return err
	}
	if err := l.setTrusted(ctx, append(rules.TrustedChats, r.Target.ChatID)); err != nil {
		return err
	}
	r.Steps = append(r.Steps, Step{At: l.cfg.Now(), Event: "trusted", Detail: "added the chat to trusted_chats " + d.How, By: d.By})
	return nil
}

// setTrusted writes trusted_chats with the owner's authority, since only a person's answer leads here.
func (l *Ledger) setTrusted(ctx context.Context, chats []domain.ChatID) error {
	var ids []string
	for _, id := range chats {
		ids = append(ids, string(id))
	}
	return l.cfg.Profile.Set(ctx, "trusted_chats", strings.Join(ids, ","), settings.ByOwner)
}

// distrust removes the chat of r from trusted_chats, if the yes that is being taken back added it.
func (l *Ledger) distrust(ctx context.Context, r *record) error {
	if !slices.ContainsFunc(r.Steps, func(step Step) bool { return step.Event == "trusted" }) {
		return nil
	}
	rules, err := l.cfg.Policies.Current()
	if err != nil {
		return err
	}
	return l.setTrusted(ctx, slices.DeleteFunc(rules.TrustedChats, func(id domain.ChatID) bool { return id == r.Target.ChatID }))
}

// Withdraw is [Ledger.CancelUnrestricted] for the owner. After their yes it counts as their no,
// which also takes back the trust that came with the yes. by and how are as in a [Decision].
func (l *Ledger) Withdraw(ctx context.Context, id domain.ActionID, by, how string) (Action, error) {
	action, err := l.GetUnrestricted(ctx, id)
	if err != nil {
		return action, err
	}
	approved := slices.ContainsFunc(action.History, func(step Step) bool { return step.Event == "approved" })
	if approved && action.Status == Pending {
		err = l.Decide(ctx, id, Decision{By: by, How: how})
		if err != nil && !domain.HasCode(err, domain.InvalidRequest) { // an action that has moved on is returned as it stands
			return action, err
		}
	}
	return l.CancelUnrestricted(ctx, id)
}
