package hosts

import (
	"encoding/json"
	"slices"
)

// codexOptions keep Codex from going on without wamcp, as it silently does when a server takes over a second to start.
// A start may have to upgrade the archive, and a call to upload a large file.
var codexOptions = []field{{"required", "true"}, {"startup_timeout_sec", "120"}, {"tool_timeout_sec", "600"}}

// codexVariables are what wamcp needs besides the few that Codex passes on by itself. Codex leaves out those that
// are not set, so one list serves every system. macOS and Windows need none to open a browser.
var codexVariables = []string{
	// The screen, and what xdg-open needs to find the browser.
	"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "BROWSER", "KDE_SESSION_VERSION",
	"XDG_RUNTIME_DIR", "XDG_CURRENT_DESKTOP", "XDG_CONFIG_HOME", "XDG_CONFIG_DIRS", "XDG_DATA_HOME", "XDG_DATA_DIRS",
	// A proxy, and its certificate.
	"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR",
}

const passedKey = "env_vars"

// missingFields are those that an entry does not have at all. A value that the owner has set is never replaced.
func (c Client) missingFields(s server) []field {
	wanted := slices.Clone(c.options)
	if len(c.envVars) > 0 {
		wanted = append(wanted, field{passedKey, list(c.envVars)})
	}
	return slices.DeleteFunc(wanted, func(f field) bool { return s.fields[f.key] != nil })
}

// missingVariables are those that an entry's env_vars, if it has that list, does not name.
func (c Client) missingVariables(s server) []string {
	var items []json.RawMessage
	if json.Unmarshal(s.fields[passedKey], &items) != nil {
		return nil
	}
	missing := slices.Clone(c.envVars)
	for _, item := range items {
		// An item is a name, or a table that has one.
		var variable struct{ Name string }
		if json.Unmarshal(item, &variable.Name) == nil || json.Unmarshal(item, &variable) == nil {
			missing = slices.DeleteFunc(missing, func(name string) bool { return name == variable.Name })
		}
	}
	return missing
}

// incompleteKeys names the fields of an entry that are missing or incomplete.
func (c Client) incompleteKeys(s server) (keys []string) {
	for _, f := range c.missingFields(s) {
		keys = append(keys, f.key)
	}
	if len(c.missingVariables(s)) > 0 {
		keys = append(keys, passedKey)
	}
	return keys
}

// addMissing adds the missing fields and variables to the entry s of a valid document.
func (c Client) addMissing(text, eol, name string, s server) string {
	if missing := c.missingVariables(s); len(missing) > 0 {
		if names, found := c.syntax.locate(text, c.section, name, passedKey); found {
			// At the front, since a comment or a comma may follow the last item.
			added := quoteAll(missing)
			if len(names.items) > 0 {
				added += ", "
			}
			text = span{names.start + 1, names.start + 1}.replace(text, added)
		}
	}
	for _, f := range c.missingFields(s) {
		if command, found := c.syntax.locate(text, c.section, name, "command"); found {
			text = command.withSibling(f, eol)
		}
	}
	return text
}
