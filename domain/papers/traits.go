package papers

import (
	"slices"
	"strings"
	"sync"
	"time"

	"wamcp/domain"
	"wamcp/domain/text"
)

// Has reports whether a message has any of some traits.
func Has(c Content, traits []domain.Trait) bool {
	papers := sync.OnceValue(func() []domain.Paper { return Find(c, time.Time{}) })
	lines := sync.OnceValue(c.lines)
	return slices.ContainsFunc(traits, func(trait domain.Trait) bool {
		if c.Details != nil && isInDetails(c.Details, trait) {
			return true
		}
		isInLine := lineTests[trait]
		if isInLine != nil && slices.ContainsFunc(lines(), isInLine) {
			return true
		}
		return (isInLine == nil || trait == domain.HasAmount) && slices.ContainsFunc(papers(), func(p domain.Paper) bool { return isInPaper(p, trait) })
	})
}

func isInDetails(d *domain.Details, trait domain.Trait) bool {
	switch trait {
	case domain.HasAddress:
		return d.Location != nil
	case domain.HasPhone:
		return slices.ContainsFunc(d.Contacts, func(card domain.ContactCard) bool { return len(card.Phones) > 0 })
	case domain.HasAmount:
		return d.Payment != nil && d.Payment.Amount != ""
	case domain.HasPix, domain.HasBoleto:
		return d.Payment != nil && d.Payment.Method == string(trait)
	}
	return false
}

func isInPaper(p domain.Paper, trait domain.Trait) bool {
	return string(p.Kind) == string(trait) || trait == domain.HasPix && p.Kind == domain.PixReceipt || trait == domain.HasAmount && p.Amount != ""
}

// lines lists, folded, the lines that may have a trait. The codes of papers are left out, since their groups pass for other numbers.
func (c Content) lines() (all []string) {
	for _, written := range c.texts() {
		if len(written) >= shortestPaper {
			written = withoutCodes(written)
		}
		for line := range strings.Lines(written) {
			if strings.ContainsAny(line, "0123456789@/") || containsAny(line, "reais", "REAIS", "Reais") {
				all = append(all, text.Fold(line))
			}
		}
	}
	return all
}

func withoutCodes(written string) string {
	var rest strings.Builder
	from := 0
	for _, f := range codesIn(written, time.Time{}) {
		rest.WriteString(written[from:f.start] + "\n")
		from = f.end
	}
	return rest.String() + written[from:]
}
