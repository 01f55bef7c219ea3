package hosts

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"wamcp/domain/store/profile"
)

// Registration is an entry that starts wamcp.
type Registration struct {
	Name string
	// Program is empty if it depends on the client's variables.
	Program string
	// Profile is the folder that the server will open. It is empty for the sandbox, and
	// where a wrapper or a variable decides.
	Profile profile.Profile
	Sandbox bool
	// Incomplete names the fields that [Client.Write] would add or complete.
	Incomplete []string
}

// Registrations lists the entries of the file at path that start wamcp, under whatever name.
func (c Client) Registrations(path string) (found []Registration, err error) {
	f, err := c.read(path)
	if err != nil {
		return nil, err
	}
	servers, err := c.servers(f.text)
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		s := servers[name]
		if len(s.words) == 0 || !strings.HasPrefix(name, "wamcp") && !strings.HasPrefix(filepath.Base(s.words[0]), "wamcp") {
			continue
		}
		r := Registration{Name: name, Sandbox: slices.Contains(s.words, sandboxFlag), Incomplete: c.incompleteKeys(s)}
		if c.variableIn(s.words[0]) == "" {
			r.Program = s.words[0]
		}
		dataDir := s.option("--data-dir", "WHATSAPP_MCP_DATA_DIR")
		profileName := s.option("--profile", "WHATSAPP_MCP_PROFILE")
		if startsDirectly(s.words) && !r.Sandbox && c.variableIn(dataDir, profileName) == "" {
			r.Profile, _ = profile.Locate(dataDir, cmp.Or(profileName, profile.Default)) // an invalid name leaves it empty
		}
		found = append(found, r)
	}
	return found, err
}

func (s server) option(flag, variable string) string {
	if at, prefix := flagAt(s.words, flag); at >= 0 {
		return strings.TrimPrefix(s.words[at], prefix)
	}
	return s.env[variable]
}
