// Package exporting is the screens on which the owner makes exports, follows them and takes their files.
package exporting

import (
	_ "embed"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain/jobs"
	"wamcp/domain/policy"
	"wamcp/domain/service/query"
	"wamcp/exports"
)

var (
	//go:embed form.html
	formPage page.Template
	//go:embed folds.html
	formFolds page.Template
	//go:embed preview.html
	previewPage page.Template
	//go:embed list.html
	listPage page.Template
	//go:embed job.html
	jobPage page.Template
	//go:embed export.html
	exportParts page.Template
	//go:embed exporting.css
	style string
	//go:embed exporting.js
	script string
	//go:embed dossier.js
	dossierScript string
	//go:embed preview.js
	previewScript string
)

type screens struct {
	exports  *exports.Service
	jobs     *jobs.Runner
	chats    *query.Service
	policies *policy.Source
}

// Mount adds its screens to the site.
func Mount(site *local.Site, a *app.App) {
	s := screens{exports: a.Exports, jobs: a.Jobs, chats: a.Query, policies: a.Policies}
	site.Style(style)
	site.Script(script)
	site.Script(dossierScript)
	site.Script(previewScript)
	site.Show("exports", s.showForm)
	site.Show("exports-period", s.showPeriod)
	site.Show("exports-dossier", s.showDossier)
	site.Show("exports-stamping", s.showStamping)
	site.Answer("exports-preview", s.showPreview)
	site.Act("exports-start", s.start)
	site.Show("exports-list", s.showList)
	site.Show("exports-job", s.showJob)
	site.Act("exports-cancel", s.cancel)
	site.Act("exports-resume", s.resume)
	site.Act("exports-delete", s.delete)
	site.Show("exports-verify", s.showVerdict)
	site.Show("exports-file", s.sendFile)
	site.Show("exports-zip", s.sendZip)
}
