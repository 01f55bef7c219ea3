package dates_test

import (
	"fmt"
	"math/rand/v2"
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

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"de 3 a 10 de março de 2025", "últimas 3 horas", "ontem das 9h30 às 12", "March 3-10, 2025", "hace dos meses",
		"2026-03-01T00:00:00.5-03:00..2026-03-02T00:00Z", "desde sexta passada", "1º trimestre", "sexta, 6/3/26", "até o fim do mês"} {
		f.Add(seed)
	}
	now := wednesday(f).In(time.FixedZone("", -3*3600))
	f.Fuzz(func(t *testing.T, text string) {
		period, err := dates.Parse(text, now)
		if err != nil {
			if !domain.HasCode(err, domain.InvalidPeriod) || domain.AsError(err).Hint == "" {
				t.Fatalf("the error %v is not invalid_period with a hint", err)
			}
			return
		}
		if period.From.After(now) || !period.To.IsZero() && !period.From.Before(period.To) {
			t.Fatalf("%s can hold no message", show(period))
		}
		for _, bound := range []time.Time{period.From, period.To} {
			if !bound.IsZero() && (bound.Location() != now.Location() || bound.Nanosecond() != 0) {
				t.Fatalf("%s is not a whole second in now's zone", bound)
			}
		}
		if !period.IsZero() && period.To.Year() < 3000 {
			checkEcho(t, period, now)
		}
	})
}
