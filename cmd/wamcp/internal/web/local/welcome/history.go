package welcome

import (
	_ "embed"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain/service/history"
)

//go:embed history.html
var historyPage page.Template

func (s *screens) showHistory(r *local.Request) error {
	view := s.visit(r, stepHistory)
	return view.render(r, view, historyPage)
}

// showProgress is the live part. It stays live, since the phone does not always say when it has finished.
func (s *screens) showProgress(r *local.Request) error {
	progress, err := s.history.SyncProgress(r.Context())
	if err != nil {
		return err
	}
	return r.RenderPart("progress", struct {
		visit
		history.SyncProgress
		IsQuiet bool
	}{s.visit(r, stepHistory), progress, progress.IsStalled(r.Now)}, historyPage)
}
