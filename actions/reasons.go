package actions

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/profile"
)

// ReasonsIn says why a person is asked about the action, in short sentences. It is empty if nobody has to be asked.
// A reason that is also a warning has the same words in [Action.WarningsIn].
func (a Action) ReasonsIn(lang domain.Language) []string {
	var texts []string
	for _, reason := range a.reasons {
		texts = append(texts, lang.Pick(reason.Portuguese, reason.English))
	}
	return texts
}

// CanTrust reports whether having the chat in trusted_chats would have spared the question.
func (a Action) CanTrust() bool { return a.canTrust }

// ask makes r risky, for a reason that the person who is asked will read.
func (r *record) ask(portuguese, english string, args ...any) {
	r.Risky = true
	r.Reasons = append(r.Reasons, warning{fmt.Sprintf(portuguese, args...), fmt.Sprintf(english, args...)})
}

// explain gives a pending action the reasons for which it waits for a person.
func (a *Action) explain(settings profile.Settings) {
	r := a.record
	if r.Shown != nil {
		a.reasons = append(a.reasons, warning{"O assistente leu outra conversa.", "The assistant read another chat."})
	}
	a.reasons = append(a.reasons, r.Reasons...)
	a.canTrust = r.Shown != nil && len(r.Reasons) == 0 && r.Target.ChatID != "" && settings.Approval != profile.ApproveAlways
	switch {
	case len(a.reasons) > 0:
	case r.Risky:
		a.reasons = []warning{{"Esta ação pede a aprovação de uma pessoa.", "This action needs a person's approval."}}
	default:
		a.reasons = []warning{{"Você escolheu aprovar cada ação.", "You chose to approve every action."}}
	}
}

// shown says that the assistant had been shown other chats when an action with content was prepared.
type shown struct {
	// Chats are the latest of them. There are none if the record of reads cannot tell.
	Chats []domain.ChatID `json:"chats,omitempty"`
}

// trust adds the chat of r to trusted_chats, for the person who made a decision.
func (l *Ledger) trust(ctx context.Context, r *record, d Decision) error {
	settings, err := l.account.Settings()
	if err != nil || slices.Contains(settings.TrustedChats, r.Target.ChatID) {
		return err
	}
	var ids []string
	for _, id := range append(settings.TrustedChats, r.Target.ChatID) {
		ids = append(ids, string(id))
	}
	if err := l.account.Profile.Set(ctx, "trusted_chats", strings.Join(ids, ","), profile.ByOwner); err != nil {
		return err
	}
	r.Steps = append(r.Steps, Step{At: l.account.Now(), Event: "trusted", Detail: "added the chat to trusted_chats " + d.How, By: d.By})
	return nil
}
