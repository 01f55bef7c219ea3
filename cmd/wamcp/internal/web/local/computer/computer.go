// Package computer is a part of the local page.
package computer

import (
	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/web/local"
)

// Mount adds its screens to the site.
func Mount(*local.Site, *app.App) {}
