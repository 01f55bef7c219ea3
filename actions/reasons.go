package actions

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/policy"
	"wamcp/domain/settings"
	"wamcp/domain/store/archive"
	"wamcp/domain/text"
)

// maxReasonName keeps a reason within one line of a client's form.
const maxReasonName = 20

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

// risk is ask for a reason that is worth a warning even if nobody is asked.
func (r *record) risk(portuguese, english string, args ...any) {
	r.warn(portuguese, english, args...)
	r.ask(portuguese, english, args...)
}

// explain gives a pending action the reasons for which it waits for a person. The model is told them too, as warnings.
func (l *Ledger) explain(ctx context.Context, a *Action, rules policy.Policy) {
	r := a.record
	mayLeak := r.Shown.isReasonToAsk(rules)
	if mayLeak {
		a.reasons = append(a.reasons, l.shownReason(ctx, r.Shown))
	}
	a.reasons = append(a.reasons, r.Reasons...)
	for _, reason := range a.reasons {
		if !slices.Contains(a.Warnings, reason.English) {
			a.Warnings = append(a.Warnings, reason.English)
		}
	}
	a.canTrust = mayLeak && len(r.Reasons) == 0 && r.Target.ChatID != "" && rules.Approval != settings.ApproveAlways
	switch {
	case len(a.reasons) > 0:
	case r.Risky: // by a release that recorded no reasons
		a.reasons = []warning{{"Esta ação pede a aprovação de uma pessoa.", "This action needs a person's approval."}}
	default:
		a.reasons = []warning{{"Você escolheu aprovar cada ação.", "You chose to approve every action."}}
	}
}

// shownReason names the latest of the chats that were read. It is worded when it is needed, and
// not stored, so that it names no chat that read_allow hides by then.
func (l *Ledger) shownReason(ctx context.Context, s *shownChats) warning {
	if len(s.Chats) == 0 {
		return warning{"O assistente pode ter lido outras conversas nas últimas 24 h.", "The assistant may have read other chats in the last 24 h."}
	}
	var name string
	err := l.cfg.Gate.Read(ctx, func(r *archive.Reader) error {
		for _, id := range s.Chats {
			if chat, err := r.Recipient(id); err == nil {
				name = shortName(chat)
				break
			}
		}
		return nil
	})
	switch {
	case err != nil || name == "":
		return warning{"O assistente leu outra conversa nas últimas 24 h.", "The assistant read another chat in the last 24 h."}
	case len(s.Chats) > 1:
		return warning{"O assistente leu outras conversas, como " + name + ".", "The assistant read other chats, such as " + name + "."}
	}
	return warning{"O assistente leu outra conversa: " + name + ".", "The assistant read another chat: " + name + "."}
}

// shortName gives the number of a person whose name could pass for that of a saved contact.
func shortName(chat archive.Recipient) string {
	if chat.Kind == domain.DirectChat && !chat.Imported && !chat.IsOwner && chat.NameSource != domain.SavedName {
		return chat.Phone
	}
	return text.Excerpt(harmless(chat.Name), maxReasonName)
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
