package dates_test

import (
	"testing"
	"time"

	"wamcp/dates"
	"wamcp/domain"
)

func TestSystemZoneFollowsTZ(t *testing.T) {
	for tz, want := range map[string]string{"America/Manaus": "America/Manaus", ":Europe/Lisbon": "Europe/Lisbon", "Etc/UTC": "Etc/UTC"} {
		t.Setenv("TZ", tz)
		if got := zone(t, "").String(); got != want {
			t.Errorf("with TZ=%s the zone is %s, want %s", tz, got, want)
		}
	}
}

func TestUnknownZoneIsRefused(t *testing.T) {
	for _, name := range []string{"America/Atlantis", "-03:00", "São Paulo"} {
		if _, err := dates.Zone(name); !domain.HasCode(err, domain.InvalidRequest) || domain.AsError(err).Hint == "" {
			t.Errorf("Zone(%q): %v, want invalid_request with a hint", name, err)
		}
	}
}

func TestAtAcrossClockChanges(t *testing.T) {
	for _, c := range []struct{ zone, wall, want string }{
		{"America/Sao_Paulo", "2018-11-04 00:00:00", "2018-11-04T01:00:00-02:00"},
		{"America/Sao_Paulo", "2019-02-16 23:30:00", "2019-02-16T23:30:00-02:00"},
		{"Europe/Berlin", "2025-03-30 02:30:00", "2025-03-30T03:30:00+02:00"},
		{"Europe/Berlin", "2025-10-26 02:30:00", "2025-10-26T02:30:00+02:00"},
		{"Europe/Berlin", "2025-10-26 03:00:00", "2025-10-26T03:00:00+01:00"},
	} {
		w, err := time.Parse(time.DateTime, c.wall)
		if err != nil {
			t.Fatal(err)
		}
		got := dates.At(w.Year(), w.Month(), w.Day(), w.Hour(), w.Minute(), w.Second(), zone(t, c.zone))
		if got.Format(time.RFC3339) != c.want {
			t.Errorf("%s in %s is %s, want %s", c.wall, c.zone, got.Format(time.RFC3339), c.want)
		}
	}
}

func TestDaysAcrossClockChanges(t *testing.T) {
	saoPaulo := zone(t, "America/Sao_Paulo")
	readings{
		"2018-11-03..2018-11-04 01:00":       {"sábado", "sábado passado", "anteontem"},
		"2018-11-04 01:00..2018-11-05":       {"ontem", "domingo passado", "há 1 dia", "04/11/2018"},
		"2018-11-04 01:00..2018-11-04 06:00": {"ontem de madrugada"},
	}.check(t, time.Date(2018, time.November, 5, 0, 30, 0, 0, saoPaulo))

	long, err := dates.Parse("16/02/2019", wednesday(t))
	if err != nil || long.To.Sub(long.From) != 25*time.Hour {
		t.Errorf("the day with two 23:00 is %s, %v; want 25 hours", show(long), err)
	}
}
