package doctor

import (
	"fmt"
	"path/filepath"

	"wamcp/domain/store/profile"
)

// location warns of a profile under Windows's AppData, and otherwise finds nothing to say.
func location(places profile.Places, p profile.Profile) []Check {
	if _, isInside := places.InAppData(string(p)); !isInside {
		return nil
	}
	detail := "the profile is under AppData, where a terminal may not see what Claude Desktop writes"
	for _, private := range places.PrivateAppData() {
		if rest, err := filepath.Rel(private, string(p)); err == nil && filepath.IsLocal(rest) {
			detail = "the profile is among Claude Desktop's own files, so uninstalling or resetting that app deletes it"
		}
	}
	fix := fmt.Sprintf("Quit every MCP client, and run `wamcp service uninstall` if you use the service. Move %s into %s. "+
		"Then run `wamcp setup CLIENT --write` for each client, and install the service again.", p, filepath.Join(places.NewDataDir(), "profiles"))
	return []Check{{"location", Warn, detail, fix}}
}
