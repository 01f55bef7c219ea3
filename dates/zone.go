package dates

import (
	"os"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone database

	"github.com/thlib/go-timezone-local/tzlocal"

	"wamcp/domain"
)

// Zone returns the IANA time zone of that name. The empty name is the system's zone, under its IANA name if that can be
// found. An unknown name is a [domain.InvalidRequest].
func Zone(name string) (*time.Location, error) {
	if name == "" {
		system, err := tzlocal.RuntimeTZ()
		zone, loadErr := time.LoadLocation(system)
		// tzlocal also says UTC for a TZ that is the path of a zone file, which the runtime does read.
		if err != nil || loadErr != nil || system == "UTC" && strings.Contains(os.Getenv("TZ"), "/") {
			zone = time.Local
		}
		return zone, nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, domain.Errorf(domain.InvalidRequest, "unknown time zone %.64q", name).
			WithHint("Use an IANA name with its exact capitals, such as America/Sao_Paulo, America/Manaus, Europe/Lisbon or UTC.")
	}
	return zone, nil
}

// At returns the time at which the clocks of zone show the given date and time. One that a change of offset skips is
// moved forward by the length of the skip, and one that occurs twice is the first; [time.Date] promises neither.
// Values out of range carry over as they do there.
func At(year int, month time.Month, day, hour, minute, second int, zone *time.Location) time.Time {
	wall := time.Date(year, month, day, hour, minute, second, 0, time.UTC)
	// The offsets in force a day before and a day after are the two that can apply.
	for _, distance := range []time.Duration{-24 * time.Hour, 24 * time.Hour} {
		offset := offsetAt(wall.Add(distance), zone)
		if t := wall.Add(-offset); offsetAt(t, zone) == offset {
			return t.In(zone)
		}
	}
	return wall.Add(-offsetAt(wall.Add(-24*time.Hour), zone)).In(zone)
}

func offsetAt(t time.Time, zone *time.Location) time.Duration {
	_, seconds := t.In(zone).Zone()
	return time.Duration(seconds) * time.Second
}
