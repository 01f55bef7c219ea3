package jobs

import (
	"slices"
	"strings"
	"time"

	"wamcp/dates"
	"wamcp/domain"
)

// Interval is the time between two occurrences.
type Interval string

// The intervals.
const (
	Once    Interval = ""
	Hourly  Interval = "hour"
	Daily   Interval = "day"
	Weekly  Interval = "week"
	Monthly Interval = "month"
)

// Timetable says when a job is due.
type Timetable struct {
	Start time.Time `json:"start"`
	Every Interval  `json:"every,omitempty"`
	// Zone names the time zone of the occurrences, which keep their local time when its offset changes.
	Zone string `json:"zone"`
}

// NewTimetable starts at a date-time, which is in now's zone unless it has an offset, or else now.
func NewTimetable(at string, every Interval, now time.Time) (Timetable, error) {
	t := Timetable{Start: now.Truncate(time.Second), Every: every, Zone: now.Location().String()}
	if !slices.Contains([]Interval{Once, Hourly, Daily, Weekly, Monthly}, every) {
		return t, domain.Errorf(domain.InvalidRequest, "that is not an interval").WithHint("Give hour, day, week or month.")
	}
	if at == "" {
		return t, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		start, err := time.ParseInLocation(layout, strings.Replace(strings.TrimSpace(at), " ", "T", 1), now.Location())
		if err != nil {
			continue
		}
		t.Start = start
		if start.Before(now.Add(-time.Minute)) {
			return t, domain.Errorf(domain.InvalidRequest, "that time has passed").WithHint("It is now %s.", now.Format(time.RFC3339))
		}
		return t, nil
	}
	return t, domain.Errorf(domain.InvalidRequest, "at is not a date and time").WithHint("Write it like %s.", now.AddDate(0, 0, 1).Format("2006-01-02T15:04"))
}

// At is the moment of an occurrence, counted from 0. A day that a month lacks becomes its last.
func (t Timetable) At(turn int) time.Time {
	start := t.Start
	if zone, err := dates.Zone(t.Zone); err == nil { // a zone with no name keeps the start's offset
		start = start.In(zone)
	}
	switch t.Every {
	case Hourly:
		return start.Add(time.Duration(turn) * time.Hour)
	case Daily:
		return start.AddDate(0, 0, turn)
	case Weekly:
		return start.AddDate(0, 0, 7*turn)
	case Monthly:
		days := time.Date(start.Year(), start.Month()+time.Month(turn)+1, 0, 0, 0, 0, 0, time.UTC).Day()
		return start.AddDate(0, turn, min(0, days-start.Day()))
	}
	return start
}
