package exporting

import (
	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/local/chatpick"
	"wamcp/domain/jobs"
	"wamcp/domain/store/records"
)

const pageSize = 15

// list is a page of exports. Only the first has the schedules.
type list struct {
	Schedules, Exports []export
	// After and Next are the places of this page and the next. The first page has no After, and the last no Next.
	After, Next string
	IsChanging  bool
}

func (s screens) list(r *local.Request) (list, error) {
	l := list{After: r.FormValue("after")}
	after, err := records.ParsePosition(l.After)
	if err != nil {
		return l, r.Refusal("There is no such screen.")
	}
	if after == nil {
		schedules, err := s.exports.Schedules(r.Context())
		if err != nil {
			return l, err
		}
		for _, report := range schedules {
			l.Schedules = append(l.Schedules, s.present(r, report))
		}
	}
	reports, next, err := s.exports.List(r.Context(), after, pageSize)
	for _, report := range reports {
		l.Exports = append(l.Exports, s.present(r, report))
		l.IsChanging = l.IsChanging || report.Status == jobs.Running
	}
	if next != nil {
		l.Next = next.String()
	}
	return l, err
}

func (s screens) showList(r *local.Request) error {
	l, err := s.list(r)
	if err != nil {
		return err
	}
	return r.RenderPart("list", l, listPage, exportParts, chatpick.Template)
}
