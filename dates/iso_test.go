package dates_test

import (
	"strings"
	"testing"
	"time"

	"wamcp/dates"
)

// Whatever stands beside it, a date that starts with its year means what it does with its day first.
func TestWordsAroundAnISODateLeaveItWhole(t *testing.T) {
	now := time.Date(2026, time.December, 16, 15, 30, 0, 0, zone(t, "America/Sao_Paulo"))
	frames := []string{
		"X", "de X", "em X", "dia X", "no dia X", "do dia X", "desde X", "depois de X", "depois do dia X", "após X", "a partir de X", "antes de X",
		"até X", "até o dia X", "de X em diante", "de X pra cá", "de X até hoje", "de X até agora", "de X a Y", "de X até Y", "entre X e Y", "X a Y", "X..Y", "X - Y",
		"X-Y", "de X..Y", "depois de X e antes de Y", "de X ou Y", "de janeiro a X", "de X a novembro", "de 1 a X", "semana de X", "na semana do dia X", "mês de X",
		"manhã de X", "na tarde de X", "X de manhã", "de X à noite", "X às 14h", "de X às 9h até Y às 18h", "às 14h de X", "terça, X", "terça de X",
		"por volta de X", "perto de X", "lá por X", "começo de X", "fim de X", "X inteiro", "ano de X", "competência X", "março de X", "3 de X", "X de 2025",
		"on X", "of X", "from X", "from X to Y", "since X", "after X", "before X", "as of X", "week of X", "the morning of X", "X onwards", "in X",
		"después de X", "del X al Y", "el X", "hasta X",
	}
	for _, frame := range frames {
		for _, clock := range []string{"", " 11:00", " 11:00:06", "T11:00", "T11:00:06Z", "T11:00:06.250-03:00"} {
			dayFirst := strings.NewReplacer("X", "10/03/2026"+clock, "Y", "11/04/2026"+clock).Replace(frame)
			want, wantErr := dates.Parse(dayFirst, now)
			for _, mark := range []string{"-", "/", "."} {
				x, y := strings.ReplaceAll("2026-03-10", "-", mark), strings.ReplaceAll("2026-04-11", "-", mark)
				text := strings.NewReplacer("X", x+clock, "Y", y+clock).Replace(frame)
				if got, err := dates.Parse(text, now); (err == nil) != (wantErr == nil) || err == nil && show(got) != show(want) {
					t.Errorf("Parse(%q) = %s, %v; but %q is %s, %v", text, show(got), err, dayFirst, show(want), wantErr)
				}
			}
		}
	}
	readings{
		"2026-03-11..":                 {"depois de 2026-03-10", "depois de 2026-3-10"},
		"2026-03-10 08:00:06..":        {"a partir de 2026-03-10T11:00:06Z"},
		"2026-03-10..2026-03-12":       {"de 2026-03-10 a 2026-03-11", "2026-03-10/2026-03-11", "10-03-2026-11-03-2026", "10 de março de 2026-11 de março de 2026"},
		"2026-03-01..2026-04-01":       {"de 2026-03", "em 2026-03", "mês de 2026-03"},
		"2026-04-01..":                 {"depois de 2026-03"},
		"2026-03-01..2026-06-01":       {"de 2026-03 a 2026-05"},
		"2026-03-25..2026-03-26":       {"de 2026-03-25"},
		"2026-03-10 11:00..2026-03-12": {"de 2026-03-10 11:00 a 2026-03-11"},
	}.check(t, now)
	for _, text := range []string{"de 2026-13-01", "depois de 2026-25-03", "de 2026-02-30"} {
		if got, err := dates.Parse(text, now); err == nil {
			t.Errorf("Parse(%q) = %s; want a refusal", text, show(got))
		}
	}
}
