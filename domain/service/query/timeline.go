package query

import (
	"context"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
)

// Step is the length of a [Bar].
type Step string

// The steps.
const (
	Hourly  Step = "hour"
	Daily   Step = "day"
	Weekly  Step = "week"
	Monthly Step = "month"
	Yearly  Step = "year"
)

// maxBars is how many bars can be told apart on a narrow screen.
const maxBars = 62

// Timeline is a chat's statistics, with its messages counted over time.
type Timeline struct {
	domain.Stats
	Step Step
	Bars []Bar
	// Gaps are those that the period touches.
	Gaps     []history.Gap
	Coverage domain.Coverage
}

// Bar counts the messages of one hour, day, week, month or year, notices aside, as far as that lies in the period.
type Bar struct {
	From     time.Time
	Messages int
	// IsPartial is set if a gap touches it, so that there may have been more.
	IsPartial bool
}

// Timeline counts a chat's messages in a period. An open start is the oldest message, and the end is now at the latest.
func (s *Service) Timeline(ctx context.Context, id domain.ChatID, period domain.Period) (t Timeline, err error) {
	err = s.cfg.History.Read(ctx, func(r *archive.Reader, at history.Moment) error {
		info, err := r.ChatInfo(id)
		if err != nil {
			return err
		}
		chat, err := r.Chat(string(id))
		if err != nil {
			return err
		}
		if t.Stats, err = r.Stats(id, period, maxTimed); err != nil {
			return err
		}
		if t.Gaps, err = history.Gaps(r, chat, at); err != nil {
			return err
		}
		t.Gaps = slices.DeleteFunc(t.Gaps, func(gap history.Gap) bool { return !gap.Overlaps(period) })
		if t.Coverage, err = history.Coverage(r, id, period, at); err != nil {
			return err
		}
		now := s.cfg.Now()
		if chat.Imported && period.IsZero() {
			now = info.Newest // nothing has come since the file ended
		}
		return t.countBars(r, id, drawn(period, info, now))
	})
	return t, err
}

// drawn closes the ends of a period, in a chat.
func drawn(period domain.Period, chat domain.ChatInfo, now time.Time) domain.Period {
	if period.From.IsZero() {
		period.From = chat.Oldest
	}
	end := slices.MaxFunc([]time.Time{now, chat.Newest}, time.Time.Compare).Add(time.Second)
	if period.To.IsZero() || period.To.After(end) {
		period.To = end
	}
	return period
}

func (t *Timeline) countBars(r *archive.Reader, chat domain.ChatID, period domain.Period) error {
	if period.From.IsZero() || !period.From.Before(period.To) {
		return nil
	}
	from := period.From.In(r.Zone())
	for _, t.Step = range []Step{Hourly, Daily, Weekly, Monthly, Yearly} {
		if !t.Step.start(from, maxBars).Before(period.To) {
			break
		}
	}
	for i := 0; t.Step.start(from, i).Before(period.To); i++ {
		bar := Bar{From: t.Step.start(from, i)}
		within := domain.Period{From: bar.From, To: t.Step.start(from, i+1)}
		if i == 0 {
			within.From = from
		}
		if within.To.After(period.To) {
			within.To = period.To
		}
		var err error
		if bar.Messages, err = r.CountWritten(chat, within); err != nil {
			return err
		}
		bar.IsPartial = slices.ContainsFunc(t.Gaps, func(gap history.Gap) bool { return gap.Overlaps(within) })
		t.Bars = append(t.Bars, bar)
	}
	return nil
}

// start is when the nth step begins, counted from the one that holds first. A week begins on Monday.
func (s Step) start(first time.Time, n int) time.Time {
	year, month, day := first.Date()
	switch s {
	case Hourly:
		pastTheHour := time.Duration(first.Minute())*time.Minute + time.Duration(first.Second())*time.Second
		return first.Truncate(time.Second).Add(time.Duration(n)*time.Hour - pastTheHour)
	case Daily:
		day += n
	case Weekly:
		day += 7*n - int(first.Weekday()+6)%7
	case Monthly:
		month, day = month+time.Month(n), 1
	case Yearly:
		year, month, day = year+n, time.January, 1
	}
	start := time.Date(year, month, day, 0, 0, 0, 0, first.Location())
	if start.Hour() == 23 { // summer time skipped that midnight
		return start.Add(time.Hour)
	}
	return start
}
