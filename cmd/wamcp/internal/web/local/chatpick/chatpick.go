// Package chatpick is the field of a form in which the owner finds one chat by its name or number.
//
// A screen shows it with {{template "chatpick" OFFER}}, and gets the chat's ID as "chat". Without script, the search is sent by
// a GET form of the screen's own, with the id "chatpick-search".
package chatpick

import (
	_ "embed"
	"strings"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain/service/query"
)

var (
	// Template defines "chatpick".
	//go:embed chatpick.html
	Template page.Template
	//go:embed chatpick.css
	style string
	//go:embed chatpick.js
	script string
)

// Mount adds the route that answers a search as it is typed.
func Mount(site *local.Site, chats *query.Service) {
	site.Style(style)
	site.Script(script)
	site.Show("chatpick", func(r *local.Request) error {
		offer, err := Load(r, chats, r.FormValue("chat"))
		if err != nil {
			return err
		}
		return r.RenderPart("chatpick-choices", offer, Template)
	})
}

// Load offers the chats that the request's "q" finds.
func Load(r *local.Request, chats *query.Service, chosen string) (query.Offer, error) {
	return chats.Offer(r.Context(), strings.TrimSpace(r.FormValue("q")), chosen)
}
