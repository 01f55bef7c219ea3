package actions

import (
	"context"
	"slices"

	"wamcp/domain"
)

// distrust takes the chat of r out of trusted_chats again, if the yes that a person now takes back put it there.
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
