package pdf

import (
	"maps"
	"slices"
	"strconv"
	"time"
)

// activity counts the messages drawn.
type activity struct {
	total       int
	first, last time.Time
	// hours counts by the hour on the wall clock, which is kept as if it were UTC so that all days are equally long.
	hours map[time.Time]int
}

func (a *activity) add(t time.Time) {
	a.total++
	if a.total == 1 {
		a.first, a.last = t, t
		a.hours = map[time.Time]int{}
	}
	if t.Before(a.first) { // each chat of a dossier starts over
		a.first = t
	}
	if t.After(a.last) {
		a.last = t
	}
	a.hours[time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), 0, 0, 0, time.UTC)]++
}

// scale is what one bar of the chart stands for.
type scale struct {
	title string
	index func(time.Time) int // grows by one from bar to bar
	name  func(time.Time) string
}

const (
	maxBars     = 125
	barsHeight  = 44.0
	chartHeight = barsHeight + 34
)

// scaleFor is the finest scale on which the time from first to last takes a readable number of bars.
func (d *document) scaleFor(first, last time.Time) scale {
	for _, s := range []scale{
		{d.words.T("Messages per hour"), func(t time.Time) int { return int(t.Unix() / 3600) }, d.words.Moment},
		{d.words.T("Messages per day"), func(t time.Time) int { return int(t.Unix() / 86400) }, d.words.Date},
		{d.words.T("Messages per month"), func(t time.Time) int { return t.Year()*12 + int(t.Month()) }, d.words.Month},
	} {
		if s.index(last)-s.index(first) < maxBars {
			return s
		}
	}
	return scale{d.words.T("Messages per year"), time.Time.Year, func(t time.Time) string { return strconv.Itoa(t.Year()) }}
}

// chart shows when the messages were sent, over whole days, or says that there are none.
func (d *document) chart(drawn *activity) []row {
	if drawn.total == 0 {
		note := d.setter.single(d.words.T("This copy holds no messages."), pen{12, ink, bold}, contentWidth)
		return []row{space(barsHeight / 2), d.lineRow(note, centred)}
	}
	const day = 24 * time.Hour
	hours := slices.SortedFunc(maps.Keys(drawn.hours), time.Time.Compare)
	first := hours[0].Truncate(day)
	last := hours[len(hours)-1].Truncate(day).Add(day - time.Minute)
	s := d.scaleFor(first, last)
	counts := map[int]int{}
	peak, busiest := 0, first
	for _, hour := range hours {
		i := s.index(hour) - s.index(first)
		counts[i] += drawn.hours[hour]
		if counts[i] > peak {
			peak, busiest = counts[i], hour
		}
	}
	bars := row{height: barsHeight + 3, draw: func(x, y, width float64) {
		step := width / float64(max(1, s.index(last)-s.index(first)+1))
		for _, i := range slices.Sorted(maps.Keys(counts)) {
			height := max(1, barsHeight*float64(counts[i])/float64(peak))
			d.canvas.box(box{x + step*(float64(i)+0.12), y + barsHeight - height, max(1, step*0.76), height}, paint{fill: accent})
		}
		d.canvas.rule(x, y+barsHeight, width)
	}}
	axis := d.spread(d.setter.single(s.name(first), notePen, contentWidth), d.setter.single(s.name(last), notePen, contentWidth))
	return append(d.heading(s.title, d.words.T("peak")+": "+d.words.Number(peak)+" ("+s.name(busiest)+")"), bars, axis)
}
