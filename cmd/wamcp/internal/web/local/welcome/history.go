package welcome

import (
	_ "embed"

	"wamcp/cmd/wamcp/internal/admin/link"
	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain/service/history"
)

//go:embed history.html
var historyPage page.Template

func (s *screens) showHistory(r *local.Request) error {
	standing, err := s.linker.Standing(r.Context())
	if err != nil {
		return err
	}
	view := struct {
		visit
		link.Standing
	}{s.visit(r, stepHistory), standing}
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
