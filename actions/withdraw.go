package actions

import (
	"context"
	"slices"
	"strings"

	"wamcp/domain/profile"
)

// distrust takes the chat of r out of trusted_chats again, if the yes that a person now takes back put it there.
func (l *Ledger) distrust(ctx context.Context, r *record) error {
	if !slices.ContainsFunc(r.Steps, func(step Step) bool { return step.Event == "trusted" }) {
		return nil
	}
	settings, err := l.account.Settings()
	if err != nil {
		return err
	}
	var others []string
	for _, id := range settings.TrustedChats {
		if id != r.Target.ChatID {
			others = append(others, string(id))
		}
	}
	return l.account.Profile.Set(ctx, "trusted_chats", strings.Join(others, ","), profile.ByOwner)
}
