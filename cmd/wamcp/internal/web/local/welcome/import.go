package welcome

import (
	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
)

// ImportStep is for the view of an import screen to embed. In the first visit, importing takes the place of linking.
type ImportStep struct{ visit }

// NewImportStep returns the step within the first visit, or outside it.
func NewImportStep(isFirst bool) ImportStep {
	return ImportStep{visit{Step: stepLink, IsFirst: isFirst}}
}

// Render shows a screen under the steps or, outside the first visit, beside the menu.
func (s ImportStep) Render(r *local.Request, view any, sources ...page.Template) error {
	if s.IsFirst {
		return s.render(r, view, sources...)
	}
	return r.Render(local.Import, view, sources...)
}
