// Package importing is the screens on which the owner drops a phone's export, answers what it leaves open, and follows its import.
package importing

import (
	_ "embed"
	"log/slog"
	"sync"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/local/welcome"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain/service/importer"
	"wamcp/domain/service/query"
)

var (
	//go:embed drop.html
	dropPage page.Template
	//go:embed file.html
	filePage page.Template
	//go:embed questions.html
	questionsPart page.Template
	//go:embed result.html
	resultPart page.Template
	//go:embed importing.css
	style string
	//go:embed importing.js
	script string
)

type screens struct {
	site     *local.Site
	importer *importer.Service
	chats    *query.Service
	log      *slog.Logger

	mu sync.Mutex
	// tasks are the files dropped since the site started, oldest first.
	tasks []*task
}

// Mount adds its screens to the site.
func Mount(site *local.Site, a *app.App) {
	s := &screens{site: site, importer: a.Importer, chats: a.Query, log: a.Log}
	site.Style(style)
	site.Script(script)
	site.Show("import", s.showDrop)
	site.Receive("import-upload", s.receive)
	site.Show("import-file", s.showFile)
	site.Act("import-answer", s.answer)
	site.Act("import-give-up", s.giveUp)
}

// stepOf says whether a request is part of the first visit.
func stepOf(r *local.Request) welcome.ImportStep {
	return welcome.NewImportStep(r.URL.Query().Has("first"))
}
