package inbound

import "time"

// lastSecond starts the year 9999, which leaves any time zone room below JSON's limit.
const lastSecond = 253370764800

// fromSeconds gives the zero time for an absent or absurd Unix time.
func fromSeconds[Integer int64 | uint64](seconds Integer) time.Time {
	if seconds <= 0 || seconds >= lastSecond {
		return time.Time{}
	}
	return time.Unix(int64(seconds), 0)
}

// fromMillis gives the zero time for an absent or absurd Unix time.
func fromMillis(millis int64) time.Time {
	if fromSeconds(millis / 1000).IsZero() {
		return time.Time{}
	}
	return time.UnixMilli(millis)
}

// timeOr is t, or fallback if t is absent or absurd.
func timeOr(t, fallback time.Time) time.Time {
	if fromSeconds(t.Unix()).IsZero() {
		return fallback
	}
	return t
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func orNow(t time.Time) time.Time { return timeOr(t, now()) }

// now is in whole seconds like the server's times, so that it does not outrank a change later in the same second.
func now() time.Time { return time.Unix(time.Now().Unix(), 0) }

// preciseTime prefers a sender's milliseconds, which order changes within a second,
// as long as they agree with the time that the server stamped.
func preciseTime(stamped time.Time, millis int64) time.Time {
	if claimed := fromMillis(millis); claimed.Sub(stamped).Abs() <= time.Minute {
		return claimed
	}
	return stamped
}
