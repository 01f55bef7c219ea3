package settings

import "time"

// KeptFrom is the time before which no message is kept, or zero if all are. It moves once a day, at midnight UTC,
// so that all processes agree on it and the search index is rewritten no more often.
func (s Settings) KeptFrom(now time.Time) time.Time {
	if s.RetentionDays == 0 {
		return time.Time{}
	}
	return now.UTC().Truncate(24*time.Hour).AddDate(0, 0, -s.RetentionDays)
}

// ParseRetention reads a value of retention_days without setting it.
func ParseRetention(value string) (days int, err error) {
	_, s, err := parseOne("retention_days", value)
	return s.RetentionDays, err
}
