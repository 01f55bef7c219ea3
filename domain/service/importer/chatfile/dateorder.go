package chatfile

import (
	"fmt"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/importer/source"
)

// The remedies for a file whose date order is unknown, and for one that contradicts the order given.
const (
	GiveDateOrder   domain.RemedyKind = "import_give_date_order"
	ChangeDateOrder domain.RemedyKind = "import_change_date_order"
)

const pastedHint = "If that line is text pasted into a message, put a space at its start and import the file again."

// orderTrial is the file's dates as read in one order.
type orderTrial struct {
	order source.DateOrder
	// brokenAt is the first line whose date does not exist in this order, or 0.
	brokenAt int
	// namesAgree counts attachments whose names hold the date of their message.
	namesAgree int
	// stepsBack counts messages dated to an earlier day than the message before.
	stepsBack  int
	messageDay int64

	clock                   clock
	entries                 int
	first, earliest, latest int64
	timeline                timeline
}

func (r *orderTrial) add(s timestamp, entry *parsedEntry) {
	if r.brokenAt != 0 {
		return
	}
	wall, ok := s.wall(r.order)
	if !ok {
		r.brokenAt = entry.line
		return
	}
	at := r.clock.instant(wall)
	r.entries++
	if r.entries == 1 {
		r.first, r.earliest, r.latest = at, at, at
	}
	r.earliest, r.latest = min(r.earliest, at), max(r.latest, at)
	r.timeline.add(at, entry)

	// Notices are often out of place: a group's creation can follow the day that one joined it.
	if entry.SenderName == "" {
		return
	}
	day := wall / secondsPerDay
	if day < r.messageDay {
		r.stepsBack++
	}
	r.messageDay = day
	if named, ok := dayInName(entry.Attachment); ok && named == day {
		r.namesAgree++
	}
}

// runsBetterThan reports whether r keeps the messages in order and other does not. Real files do
// step back now and then, so one step counts only if it also spreads the chat over a longer time.
func (r *orderTrial) runsBetterThan(other *orderTrial) bool {
	lead := other.stepsBack - r.stepsBack
	return lead > 1 || lead == 1 && r.latest-r.earliest <= other.latest-other.earliest
}

// dateEvidence reads the file in every order at once.
type dateEvidence struct {
	dmy, mdy, ymd orderTrial
	// orderMatters is set once a date reads differently day first and month first.
	orderMatters bool
	longYear     bool // a date starts with a year of four digits
}

func newDateEvidence(zone *time.Location) dateEvidence {
	start := func(order source.DateOrder) orderTrial { return orderTrial{order: order, clock: clock{zone: zone}} }
	return dateEvidence{dmy: start(source.DayFirst), mdy: start(source.MonthFirst), ymd: start(source.YearFirst)}
}

func (d *dateEvidence) trials() [3]*orderTrial { return [3]*orderTrial{&d.dmy, &d.mdy, &d.ymd} }

// add fails as soon as no order fits the file.
func (d *dateEvidence) add(s timestamp, entry *parsedEntry) error {
	d.orderMatters = d.orderMatters || s.date[0] != s.date[1]
	d.longYear = d.longYear || s.yearFirst
	for _, r := range d.trials() {
		r.add(s, entry)
	}
	if d.dmy.brokenAt == 0 || d.mdy.brokenAt == 0 || d.ymd.brokenAt == 0 {
		return nil
	}
	return d.contradiction()
}

func (d *dateEvidence) contradiction() error {
	first, last := min(d.dmy.brokenAt, d.mdy.brokenAt), max(d.dmy.brokenAt, d.mdy.brokenAt)
	if d.longYear {
		first, last = d.ymd.brokenAt, d.ymd.brokenAt
	}
	if first == last {
		return refuse("line %d has a date or time that does not exist", last).WithHint(pastedHint)
	}
	return refuse("line %d has a date or time that does not exist in the date order that line %d shows", last, first).WithHint(pastedHint)
}

// choose returns the order and the reason for it. portuguesePhone is the evidence of last resort.
func (d *dateEvidence) choose(opts source.Options, portuguesePhone bool) (*orderTrial, string, error) {
	for _, r := range d.trials() {
		if r.order != opts.DateOrder {
			continue
		}
		if r.brokenAt != 0 {
			return nil, "", refuse("the date on line %d does not exist in the order %s", r.brokenAt, r.order).WithRemedy(ChangeDateOrder)
		}
		return r, "it was given with " + opts.DateOrderName, nil
	}
	switch {
	case d.longYear:
		return &d.ymd, "the dates start with the year", nil
	case d.shortYearComesFirst():
		return &d.ymd, "the attachments or the sequence of the messages fit only with the year first", nil
	case d.dmy.brokenAt != 0 && d.mdy.brokenAt != 0:
		return nil, "", d.contradiction()
	case d.mdy.brokenAt != 0:
		return &d.dmy, fmt.Sprintf("the date on line %d can only be day first", d.mdy.brokenAt), nil
	case d.dmy.brokenAt != 0:
		return &d.mdy, fmt.Sprintf("the date on line %d can only be month first", d.dmy.brokenAt), nil
	case !d.orderMatters:
		return &d.dmy, "every date reads the same either way", nil
	}
	return d.chooseDayOrMonth(portuguesePhone, opts.DateOrderName)
}

// shortYearComesFirst asks for clear evidence, since nearly every 24/03/14 is also a date year first.
func (d *dateEvidence) shortYearComesFirst() bool {
	beats := func(other *orderTrial) bool {
		return other.brokenAt != 0 || d.ymd.namesAgree > other.namesAgree ||
			d.ymd.namesAgree == other.namesAgree && d.ymd.stepsBack == 0 && other.stepsBack > 1
	}
	return d.ymd.brokenAt == 0 && (d.dmy.brokenAt == 0 || d.mdy.brokenAt == 0) && beats(&d.dmy) && beats(&d.mdy)
}

// chooseDayOrMonth decides between day first and month first when the digits allow both.
func (d *dateEvidence) chooseDayOrMonth(portuguesePhone bool, option string) (*orderTrial, string, error) {
	const byNames, bySequence = "the dates in the names of attachments agree with it", "the other order would send the chat back in time"
	switch {
	case d.dmy.namesAgree > d.mdy.namesAgree:
		return &d.dmy, byNames, nil
	case d.mdy.namesAgree > d.dmy.namesAgree:
		return &d.mdy, byNames, nil
	case d.dmy.runsBetterThan(&d.mdy):
		return &d.dmy, bySequence, nil
	case d.mdy.runsBetterThan(&d.dmy):
		return &d.mdy, bySequence, nil
	case portuguesePhone && d.dmy.stepsBack <= d.mdy.stepsBack:
		return &d.dmy, "the file comes from a phone set to Portuguese", nil
	}
	const day = "2 January 2006"
	return nil, "", refuse("nothing in the file says whether the day or the month comes first: it starts on %s or on %s, and needs %s",
		d.dmy.clock.local(d.dmy.first).Format(day), d.mdy.clock.local(d.mdy.first).Format(day), option).WithRemedy(GiveDateOrder)
}
