package hosts

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"wamcp/cmd/wamcp/internal/admin/launch"
	"wamcp/domain/store/profile"
)

// extension is wamcp as installed in Claude Desktop from the bundle. Where the app keeps it is not documented.
type extension struct {
	// IsEnabled is nil until the app has stored the switch.
	IsEnabled  *bool
	UserConfig struct {
		Profile string
		Sandbox bool
	}
}

// findExtension looks in Claude Desktop's folders, shared and private.
func findExtension(s launch.System) (e extension, found bool) {
	folders := []string{filepath.Join(s.Config(), "Claude")}
	for _, app := range claudePackages(s) {
		folders = append(folders, filepath.Join(app, "LocalCache", "Roaming", "Claude"))
	}
	for _, folder := range folders {
		installed, _ := os.ReadDir(filepath.Join(folder, launch.ExtensionsFolder)) // without the folder, there is none
		for _, entry := range installed {
			var manifest struct{ Name string }
			readJSON(filepath.Join(folder, launch.ExtensionsFolder, entry.Name(), "manifest.json"), &manifest)
			if manifest.Name == "wamcp" {
				readJSON(filepath.Join(folder, launch.ExtensionsFolder+" Settings", entry.Name()+".json"), &e)
				return e, true
			}
		}
	}
	return e, false
}

// readJSON leaves value as it is if the file is missing or has another shape.
func readJSON(path string, value any) {
	if data, err := os.ReadFile(path); err == nil {
		_ = json.Unmarshal(data, value) // what fits is read
	}
}

// extensionState is Absent unless the extension takes the place of an entry for the target.
func extensionState(s launch.System, t launch.Target) State {
	e, found := findExtension(s)
	switch {
	case !found && t.Place(s) != launch.InExtension:
		return Absent
	case found && !t.Sandbox && cmp.Or(strings.TrimSpace(e.UserConfig.Profile), profile.Default) != t.Profile:
		return Absent // it serves another account
	case e.IsEnabled != nil && !*e.IsEnabled:
		return ExtensionOff
	case found && e.UserConfig.Sandbox != t.Sandbox:
		return ExtensionSwitched
	}
	return ByExtension
}
