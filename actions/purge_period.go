package actions

import (
	"time"

	"wamcp/domain"
)

// errVaguePeriod refuses to delete by a generous reading, which would take more than was meant.
func errVaguePeriod(period domain.Period) error {
	return domain.Errorf(domain.InvalidPeriod, "the period is approximate, and deleting needs exact dates").
		WithHint("Ask the person for the first and last day, and give both with their year. The generous reading was %s.", bounds(period))
}

// bounds writes a period as text that is read as the same period. The end is exclusive.
func bounds(period domain.Period) string {
	write := func(t time.Time) string {
		if t.IsZero() {
			return ""
		}
		return t.Format(time.RFC3339)
	}
	return write(period.From) + ".." + write(period.To)
}
