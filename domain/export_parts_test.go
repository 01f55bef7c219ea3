package domain_test

import (
	"fmt"
	"strings"
	"testing"

	"wamcp/domain"
)

func TestEveryChatStartsOnceHoweverADossierIsSplit(t *testing.T) {
	sections := []domain.Section{{}, {First: 1, MessageCount: 3}, {}, {}, {First: 4, MessageCount: 2}, {}}
	const total = 5
	for size := 1; size <= total; size++ {
		var order strings.Builder
		for first := 1; first <= total; first += size {
			last := min(total, first+size-1)
			parts := domain.Heading{Sections: sections, MessageCount: last - first + 1, Volume: &domain.Volume{First: first, Last: last, Total: total}}.Parts()
			start := func(due domain.Parts) {
				for _, part := range due {
					if !part.IsContinued() {
						fmt.Fprintf(&order, "[%d]", part.Number)
					}
				}
			}
			for number := first; number <= last; number++ {
				start(parts.TakeUpTo(number))
				order.WriteString("m")
			}
			start(parts.TakeRest())
		}
		if got := order.String(); got != "[1][2]mmm[3][4][5]mm[6]" {
			t.Errorf("volumes of %d: got %s", size, got)
		}
	}
	if parts := (domain.Heading{Sections: make([]domain.Section, 2)}).Parts(); len(parts.TakeRest()) != 2 {
		t.Error("a dossier with no messages does not show each chat")
	}
}
