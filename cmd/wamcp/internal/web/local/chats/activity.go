package chats

import (
	_ "embed"
	"fmt"
	"strconv"
	"time"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/service/query"
	"wamcp/domain/text"
)

//go:embed activity.html
var activityPage page.Template

type activityView struct {
	base
	Chat domain.Chat
	// Chart is nil in the screen's first answer, since counting a large chat is slow.
	Chart *chart
}

type chart struct {
	query.Timeline
	Title   text.Message
	Columns []column
	// Peak is the highest column, and First and Last name the ends of the axis.
	Peak        column
	First, Last string
	HasPartial  bool
	GapNotes    []gapNote
}

// column is a bar as it is drawn. Its measures are percentages of the chart.
type column struct {
	query.Bar
	Name, Count                   string
	Left, Width                   string
	BarLeft, BarWidth, Top, Scale string
}

var chartTitles = map[query.Step]text.Message{
	query.Hourly: "Messages per hour", query.Daily: "Messages per day", query.Weekly: "Messages per week",
	query.Monthly: "Messages per month", query.Yearly: "Messages per year",
}

func (s *screens) showActivity(r *local.Request) error {
	b, err := s.newBase(r, activityRoute)
	if err != nil {
		return err
	}
	view := activityView{base: b}
	if view.Chat, err = s.chatOf(r, r.FormValue("id")); err != nil {
		return err
	}
	if b.Period.Problem == nil && r.FormValue("count") != "" {
		timeline, err := s.query.Timeline(stored(r), view.Chat.ID, b.Period.Period)
		if err != nil {
			return err
		}
		view.Chart = view.draw(timeline)
	}
	return r.Render(local.Chats, view, parts, activityPage)
}

func (v activityView) draw(t query.Timeline) *chart {
	c := &chart{Timeline: t, Title: chartTitles[t.Step]}
	v.arguments.Del("count")
	for _, gap := range t.Gaps {
		c.GapNotes = append(c.GapNotes, v.noteOn(gap))
	}
	most := 1
	for _, bar := range t.Bars {
		most = max(most, bar.Messages)
	}
	percent := func(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }
	for i, bar := range t.Bars {
		width := 1 / float64(len(t.Bars))
		barWidth := min(0.76*width, 0.12)
		height := float64(bar.Messages) / float64(most)
		if bar.Messages > 0 {
			height = max(height, 0.015) // one message among thousands still shows
		}
		col := column{
			Bar: bar, Name: v.nameOf(t.Step, bar.From), Count: v.countOf(bar), Left: percent(float64(i) * width), Width: percent(width),
			BarLeft: percent((float64(i)+0.5)*width - barWidth/2), BarWidth: percent(barWidth), Top: percent(1 - height), Scale: percent(height),
		}
		c.Columns = append(c.Columns, col)
		if i == 0 {
			c.First = col.Name
		}
		c.Last = col.Name
		c.HasPartial = c.HasPartial || bar.IsPartial
		if bar.Messages == most {
			c.Peak = col
		}
	}
	return c
}

func (v activityView) noteOn(gap history.Gap) gapNote {
	return v.gapNote(gap, askForm{Chat: v.Chat.ID, Period: v.Period.Typed, Route: activityRoute, Arguments: v.arguments.Encode()})
}

func (v activityView) nameOf(step query.Step, start time.Time) string {
	words := v.r.Words
	switch step {
	case query.Hourly:
		return words.Moment(start)
	case query.Daily:
		return words.Date(start)
	case query.Weekly:
		return v.r.T("week of %s", words.Date(start))
	case query.Monthly:
		return words.Month(start)
	}
	return strconv.Itoa(start.Year())
}

// countOf never says that there were no messages in a time that the archive does not cover.
func (v activityView) countOf(bar query.Bar) string {
	switch {
	case !bar.IsPartial:
		return v.r.Words.Messages(bar.Messages)
	case bar.Messages == 0:
		return v.r.T("not known ## a count")
	}
	return v.r.T("at least %s ## a count", v.r.Words.Messages(bar.Messages))
}

// Usually words the median of the times that answers took.
func (v activityView) Usually(t *domain.ResponseTime) string {
	return v.length(time.Duration(t.MedianSeconds) * time.Second)
}
