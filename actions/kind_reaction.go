package actions

import (
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"wamcp/domain"
)

var reactionKind = kind{
	name: "reaction", label: "reaction ## action", verb: "REACTING IN",
	fields: []string{"message_id", "text"}, act: domain.ActReact, plan: planReaction,
}

func planReaction(p *plan) error {
	emoji := strings.TrimSpace(p.Text)
	if emoji != "" && !isEmoji(emoji) {
		return invalid("a reaction is one emoji").WithHint("Give it in text, or leave text out to withdraw the reaction.")
	}
	m, err := p.bindUndeletedMessage(p.MessageID)
	if err != nil {
		return err
	}
	p.out.Text = emoji
	if emoji == "" {
		p.describe("Withdraw your reaction to %s", p.cite(m))
	} else {
		p.describe("React with %s to %s", p.exposeLine(emoji), p.cite(m))
	}
	return nil
}

func isEmoji(text string) bool {
	const longest, asText, asEmoji, keycap = 64, '\uFE0E', '\uFE0F', '\u20E3'
	// Combining letters could spell words on one emoji, and so carry what was read past the check for leaks.
	isStrayMark := func(r rune) bool { return unicode.IsMark(r) && r != asText && r != asEmoji && r != keycap }
	if strings.ContainsFunc(text, isStrayMark) {
		return false
	}
	// The range covers emoji newer than Go's tables.
	isPicture := func(r rune) bool { return unicode.Is(unicode.So, r) || r == asEmoji || r >= 0x1F000 && r <= 0x1FAFF }
	return len(text) <= longest && uniseg.GraphemeClusterCount(text) == 1 && strings.ContainsFunc(text, isPicture) && domain.Plain(text) == text
}
