// Package welcome has the four steps of the first visit: the risk, linking, the history and the assistants.
// Linking and the assistants are also reached later, by themselves.
package welcome

import (
	_ "embed"

	"wamcp/cmd/wamcp/internal/admin/link"
	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
	"wamcp/domain/service/config"
	"wamcp/domain/service/history"
	"wamcp/domain/settings"
	"wamcp/domain/store/profile"
)

var (
	//go:embed welcome.css
	style string
	//go:embed welcome.html
	welcomePage page.Template
)

type screens struct {
	linker   link.Service
	attempts *link.Background
	// atTerminal is the attempt of the command that opened the page. That command alone starts and ends it.
	atTerminal *link.Attempt
	history    *history.Service
	config     *config.Service
	profile    profile.Profile
	// command is how a person runs wamcp on this profile.
	command              string
	isSandbox, isOffline bool
	others               others
}

// Mount adds the screens to the site. atTerminal is nil unless a command is linking, and has opened the page to show that.
func Mount(site *local.Site, a *app.App, atTerminal *link.Attempt) {
	s := &screens{
		linker: a.Linker(), attempts: &link.Background{Service: a.Linker(), Go: site.Go}, atTerminal: atTerminal,
		history: a.History, config: a.Config, profile: a.Profile, command: a.Command, isSandbox: a.Sandbox, isOffline: a.Connection.IsOffline(),
	}
	site.Style(style)
	site.Show("welcome", s.showWelcome)
	site.Act("welcome-language", s.setLanguage)
	site.Act("welcome-invented", s.openInvented)
	site.Act("welcome-profile", s.openProfile)

	site.Show("link", s.showLink)
	site.Show("link-attempt", s.showAttempt)
	site.Show("link-health", s.showHealth)
	site.Show("link-code.png", s.showCode)
	site.Act("link-start", s.start)
	site.Act("link-answer", s.answer)
	site.Act("link-cancel", s.cancel)

	site.Show("welcome-history", s.showHistory)
	site.Show("welcome-progress", s.showProgress)

	site.Show("assistants", s.showAssistants)
	site.Act("assistants-register", s.register)
	site.Show("welcome-done", s.showEnding)
}

func (s *screens) showWelcome(r *local.Request) error {
	view := struct {
		visit
		Invented  other
		IsEnglish bool
	}{visit{Step: stepRisk, IsFirst: true, IsSandbox: s.isSandbox}, s.others.look(inventedAccount), r.Language == domain.English}
	return view.render(r, view, welcomePage)
}

func (s *screens) setLanguage(r *local.Request) (local.Done, error) {
	return local.Done{Next: "welcome"}, s.config.Set(r.Context(), "language", r.PostFormValue("language"), settings.ByOwner)
}
