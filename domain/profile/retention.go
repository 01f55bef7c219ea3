package profile

import (
	"time"

	"wamcp/domain"
)

// ParseRetention reads a value of retention_days without setting it.
func ParseRetention(value string) (days int, err error) {
	key, err := findKey("retention_days")
	if err != nil {
		return 0, err
	}
	var s Settings
	if err := key.parse(&s, value); err != nil {
		return 0, domain.Errorf(domain.InvalidRequest, "%s %v", key.name, err).WithHint("The setting was not changed.")
	}
	return s.RetentionDays, nil
}

// KeptFrom is the time before which no message is kept, or zero if all are. It moves once a day, at midnight UTC,
// so that all processes agree on it and the search index is rewritten no more often.
func (s Settings) KeptFrom(now time.Time) time.Time {
	if s.RetentionDays == 0 {
		return time.Time{}
	}
	return now.UTC().Truncate(24*time.Hour).AddDate(0, 0, -s.RetentionDays)
}
