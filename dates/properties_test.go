package dates_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"wamcp/dates"
	"wamcp/domain"
)

// eachMoment calls check with seeded moments, half of them near a clock change, in zones whose changes are awkward:
// at midnight, by half an hour, far from UTC.
func eachMoment(t *testing.T, check func(now time.Time)) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"UTC", "America/Sao_Paulo", "America/Havana", "America/Santiago", "Australia/Lord_Howe", "Pacific/Auckland"} {
		start := time.Date(2012, time.January, 1, 0, 0, 0, 0, zone(t, name))
		for i := range 100 {
			now := start.Add(time.Duration(random.Int64N(int64(15 * 365 * 24 * time.Hour))))
			if change, _ := now.ZoneBounds(); i%2 == 0 && change.After(start) {
				now = change.Add(time.Duration(random.Int64N(int64(60*time.Hour))) - 6*time.Hour)
			}
			check(now)
		}
	}
}

func mustParse(t *testing.T, text string, now time.Time) domain.Period {
	t.Helper()
	period, err := dates.Parse(text, now)
	if err != nil {
		t.Fatalf("Parse(%q) at %s: %v", text, now, err)
	}
	return period
}

func TestUnitsTileTime(t *testing.T) {
	eachMoment(t, func(now time.Time) {
		for _, unit := range []string{"day", "week", "month", "quarter", "year"} {
			later := mustParse(t, "this "+unit, now)
			if now.Before(later.From) || !now.Before(later.To) {
				t.Fatalf("this %s, %s, does not hold %s", unit, show(later), now)
			}
			for n := 1; n <= 3; n++ {
				earlier := mustParse(t, fmt.Sprintf("%d %ss ago", n, unit), now)
				if !earlier.To.Equal(later.From) || earlier.To.Add(-time.Second).Day() == earlier.To.Day() {
					t.Fatalf("at %s, %d %ss ago is %s and the next is %s", now, n, unit, show(earlier), show(later))
				}
				later = earlier
			}
		}
	})
}

func TestPastWeekdayIsOneOfTheSevenDaysBeforeToday(t *testing.T) {
	eachMoment(t, func(now time.Time) {
		for back := 1; back <= 7; back++ {
			want := mustParse(t, fmt.Sprintf("há %d dias", back), now)
			if got := mustParse(t, "last "+want.From.Weekday().String(), now); show(got) != show(want) {
				t.Fatalf("at %s, last %s is %s, want %s", now, want.From.Weekday(), show(got), show(want))
			}
		}
	})
}

// checkEcho feeds the bounds of a period back as a result shows them.
func checkEcho(t *testing.T, period domain.Period, now time.Time) {
	t.Helper()
	text := ".."
	if !period.From.IsZero() {
		text = period.From.Format(time.RFC3339) + text
	}
	if !period.To.IsZero() {
		text += period.To.Format(time.RFC3339)
	}
	if again := mustParse(t, text, now); !again.From.Equal(period.From) || !again.To.Equal(period.To) {
		t.Fatalf("%s is read as %s", text, show(again))
	}
}

func TestEchoedBoundsGiveTheSamePeriod(t *testing.T) {
	eachMoment(t, func(now time.Time) {
		for _, text := range []string{"hoje", "ontem à noite", "última hora", "este mês", "desde ontem", "até hoje"} {
			checkEcho(t, mustParse(t, text, now), now)
		}
	})
}

// holds reports whether inner lies within outer. Neither may have an open end.
func holds(outer, inner domain.Period) bool {
	return !outer.From.After(inner.From) && !outer.To.Before(inner.To)
}

func TestAVagueReadingHoldsTheExactOne(t *testing.T) {
	pairs := [][2]string{
		{"uns 3 meses atrás", "há 3 meses"}, {"faz uns 15 dias", "há 15 dias"}, {"há umas 2 semanas", "há 2 semanas"}, {"há uns 2 anos", "há 2 anos"},
		{"lá pra agosto", "agosto"}, {"por volta do dia 10", "dia 10"}, {"ontem ou anteontem", "anteontem"}, {"ontem na hora do almoço", "ontem ao meio-dia"},
		{"meados do mês passado", "dia 15 do mês passado"}, {"fim do mês passado", "último dia do mês passado"}, {"última quinzena", "últimos 15 dias"},
		{"primeira semana do mês passado", "primeiros 7 dias do mês passado"},
	}
	random := rand.New(rand.NewPCG(3, 4))
	eachMoment(t, func(now time.Time) {
		pair := pairs[random.IntN(len(pairs))]
		vague, exact := mustParse(t, pair[0], now), mustParse(t, pair[1], now)
		if !vague.Approximate || vague.ReadAs == "" || exact.Approximate || !holds(vague, exact) {
			t.Fatalf("at %s, %s is %s and %s is %s", now, pair[0], show(vague), pair[1], show(exact))
		}
		checkEcho(t, vague, now)
	})
}

func TestAnUnknownWordIsNeverDropped(t *testing.T) {
	for _, text := range []string{"uns 3 meses atrás", "ontem na hora do almoço", "semana do Natal de 2025", "agosto ou setembro",
		"5º dia útil de dezembro", "competência 11/2025", "de meados de agosto até o carnaval", "no feriado"} {
		mustParse(t, text, wednesday(t))
		words := strings.Fields(text)
		for i := range len(words) + 1 {
			spoiled := strings.Join(slices.Insert(slices.Clone(words), i, "exceto"), " ")
			if got, err := dates.Parse(spoiled, wednesday(t)); err == nil {
				t.Errorf("%q is read as %s", spoiled, show(got))
			}
		}
	}
}

func TestEaster(t *testing.T) {
	// The earliest and latest of recent centuries, and the years in which the computus makes its two exceptions.
	for _, date := range []string{"1913-03-23", "1943-04-25", "1954-04-18", "1981-04-19", "2000-04-23", "2008-03-23", "2019-04-21", "2038-04-25", "2049-04-18"} {
		if got := mustParse(t, "Páscoa de "+date[:4], at(t, "2100-01-01 00:00")).From.Format(time.DateOnly); got != date {
			t.Errorf("Easter is %s, want %s", got, date)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"de 3 a 10 de março de 2025", "últimas 3 horas", "ontem das 9h30 às 12", "March 3-10, 2025", "hace dos meses",
		"2026-03-01T00:00:00.5-03:00..2026-03-02T00:00Z", "desde sexta passada", "1º trimestre", "sexta, 6/3/26", "até o fim do mês",
		"há uns 2 ou 3 meses", "lá pra meados de agosto", "semana do Natal de 25", "5º dia útil de dezembro", "4T26", "ontem depois do almoço"} {
		f.Add(seed)
	}
	now := wednesday(f).In(time.FixedZone("", -3*3600))
	f.Fuzz(func(t *testing.T, text string) { checkAnswer(t, text, now) })
}

func TestAnyRunOfKnownWordsGetsASoundAnswer(t *testing.T) {
	words := strings.Split("de|a|até|desde|ou|antes do|depois do|uns|há|lá pra|mais ou menos|último|últimos|primeira|5º|0|3|99999|26|2025|dias|semana|"+
		"meses|quinzena|trimestre|dia útil|dias úteis|meia hora|atrás|fim|meados|do ano|do mês|agosto|ontem|sexta|almoço|15h|Natal|carnaval|"+
		"réveillon|véspera|feriado|passado|competência|11/26|4T|mais de", "|")
	random := rand.New(rand.NewPCG(5, 6))
	for _, now := range []string{newYearsEve, secondDay, leapDay, smallHours} {
		for range 500 {
			picked := make([]string, 2+random.IntN(3))
			for i := range picked {
				picked[i] = words[random.IntN(len(words))]
			}
			checkAnswer(t, strings.Join(picked, " "), at(t, now))
		}
	}
}

// checkAnswer checks what holds for any text, as a period and as a moment to come.
func checkAnswer(t *testing.T, text string, now time.Time) {
	t.Helper()
	if moment, err := dates.ParseFuture(text, now); err == nil && !moment.After(now) {
		t.Fatalf("%q is %s, which is not to come", text, moment)
	}
	period, err := dates.Parse(text, now)
	if err != nil {
		if !domain.HasCode(err, domain.InvalidPeriod) || domain.AsError(err).Hint == "" {
			t.Fatalf("the error %v is not invalid_period with a hint", err)
		}
		return
	}
	if period.From.After(now.Add(time.Second)) || !period.To.IsZero() && !period.From.Before(period.To) {
		t.Fatalf("%q is %s, which can hold no message", text, show(period))
	}
	for _, bound := range []time.Time{period.From, period.To} {
		if !bound.IsZero() && (bound.Location() != now.Location() || bound.Nanosecond() != 0) {
			t.Fatalf("%s is not a whole second in now's zone", bound)
		}
	}
	if !period.IsZero() && period.To.Year() < 3000 {
		checkEcho(t, period, now)
	}
}
