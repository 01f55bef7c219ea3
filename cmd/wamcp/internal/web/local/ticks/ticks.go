// Package ticks lets the owner tick messages on any screen, and from any chat, to export only those.
//
// The browser keeps the list. A message's box has data-tick="ID", and shows while a button of the class "ticks-switch" is on, or
// where the screen has none. A form gets the IDs, with spaces between, in its field with the id "ticks".
package ticks

import (
	_ "embed"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
)

var (
	// Template defines "ticks-bar", which counts the ticked messages and leads to their export.
	//go:embed ticks.html
	Template page.Template
	//go:embed ticks.css
	style string
	//go:embed ticks.js
	script string
)

// Mount adds its script and style to the site.
func Mount(site *local.Site) {
	site.Style(style)
	site.Script(script)
}
