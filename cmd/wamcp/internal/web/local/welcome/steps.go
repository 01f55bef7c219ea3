package welcome

import (
	_ "embed"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain/text"
)

//go:embed steps.html
var stepsPage page.Template

// The steps, by their number.
const (
	stepRisk = iota + 1
	stepLink
	stepHistory
	stepAssistants
	stepEnding
)

var stepNames = []text.Message{"Risks ## a step", "Link ## a step", "History ## a step", "Assistant ## a step"}

// visit is what every screen here knows of how it was reached.
type visit struct {
	Step int
	// IsFirst is set during the first visit, whose addresses say first=1. It shows the steps in place of the menu.
	IsFirst, IsSandbox bool
}

func (s *screens) visit(r *local.Request, step int) visit {
	return visit{Step: step, IsFirst: r.URL.Query().Has("first"), IsSandbox: s.isSandbox}
}

// To is the address of a route, within the same kind of visit.
func (v visit) To(route string) string {
	if v.IsFirst {
		return route + "?first=1"
	}
	return route
}

type stepMark struct {
	Number         int
	Name           text.Message
	IsPast, IsHere bool
}

// Marks make the indicator of the steps.
func (v visit) Marks() (marks []stepMark) {
	for i, name := range stepNames {
		marks = append(marks, stepMark{Number: i + 1, Name: name, IsPast: i+1 < v.Step, IsHere: i+1 == v.Step})
	}
	return marks
}

// render shows a screen, whose view embeds v.
func (v visit) render(r *local.Request, view any, sources ...page.Template) error {
	section := local.Computer
	if v.IsFirst {
		section = local.Steps
	}
	return r.Render(section, view, append([]page.Template{stepsPage}, sources...)...)
}
