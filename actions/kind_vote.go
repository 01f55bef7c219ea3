package actions

import (
	"slices"
	"strconv"
	"strings"

	"wamcp/domain"
	"wamcp/domain/store/shown"
	"wamcp/domain/text"
)

var voteKind = kind{
	name: "vote", label: "vote ## action", verb: "VOTING IN",
	fields: []string{"message_id", "options"}, act: domain.ActVote, plan: planVote,
}

func planVote(p *plan) error {
	m, err := p.bindUndeletedMessage(p.MessageID)
	if err != nil {
		return err
	}
	if m.Poll == nil {
		return invalid("that message is not a poll").WithRemedy(FindPoll)
	}
	p.describe("Poll by %s", p.cite(m))
	for _, choice := range p.Options {
		name, err := findOption(m.Poll, choice)
		if err != nil {
			// The refusal shows the poll's options, which counts as a read of the chat.
			p.ledger.cfg.Shown.Note(p.ctx, shown.Content{Chats: []domain.ChatID{m.ChatID}})
			return err
		}
		if !slices.Contains(p.out.Choices, name) {
			p.out.Choices = append(p.out.Choices, name)
			p.describe("Vote for: %s", untrustedLine(name))
		}
	}
	switch {
	case len(p.out.Choices) == 0:
		p.describe("Withdraw your vote")
	case len(p.out.Choices) > 1 && !m.Poll.Multiple:
		return invalid("that poll takes one answer").WithHint("Give one of its options.")
	}
	return nil
}

// findOption takes the exact name, or the only one that differs in nothing but case and accents.
func findOption(poll *domain.Poll, choice string) (string, error) {
	var alike, all []string
	for _, option := range poll.Options {
		if option.Name == choice {
			return choice, nil
		}
		all = append(all, strconv.Quote(option.Name))
		if text.Fold(option.Name) == text.Fold(choice) {
			alike = append(alike, option.Name)
		}
	}
	if len(alike) != 1 {
		return "", invalid("the poll has no such option").WithHint("Its options are %s.", strings.Join(all, ", "))
	}
	return alike[0], nil
}
