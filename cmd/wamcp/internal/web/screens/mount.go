package screens

import (
	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/local/approvals"
	"wamcp/cmd/wamcp/internal/web/local/chatpick"
	"wamcp/cmd/wamcp/internal/web/local/chats"
	"wamcp/cmd/wamcp/internal/web/local/computer"
	"wamcp/cmd/wamcp/internal/web/local/exporting"
	"wamcp/cmd/wamcp/internal/web/local/home"
	"wamcp/cmd/wamcp/internal/web/local/importing"
	"wamcp/cmd/wamcp/internal/web/local/restoring"
	"wamcp/cmd/wamcp/internal/web/local/rules"
	"wamcp/cmd/wamcp/internal/web/local/ticks"
	"wamcp/cmd/wamcp/internal/web/local/welcome"
)

// mount adds every screen. Each takes the services that it uses, and its handlers never see the App.
func (p *Page) mount(site *local.Site, owner *app.App) {
	welcome.Mount(site, owner, p.Linking)
	home.Mount(site, owner)
	approvals.Mount(site, owner)
	chats.Mount(site, owner)
	chatpick.Mount(site, owner.Query)
	ticks.Mount(site)
	exporting.Mount(site, owner)
	importing.Mount(site, owner)
	rules.Mount(site, owner)
	computer.Mount(site, owner)
	switch {
	case p.Restoring != nil:
		p.Restoring.Mount(site, owner.Use, p.Quit)
	case !owner.Sandbox:
		restoring.MountElsewhere(site, owner.Profile)
	}
}
