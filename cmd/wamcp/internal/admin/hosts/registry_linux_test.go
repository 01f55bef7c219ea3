package hosts_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wamcp/cmd/wamcp/internal/admin/hosts"
	"wamcp/cmd/wamcp/internal/admin/launch"
)

// computer has a home folder with files, given as path, content. A path that ends in a slash is a folder.
func computer(t *testing.T, system string, files ...string) hosts.Registry {
	t.Helper()
	home := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		dir, name := filepath.Split(home + "/" + files[i])
		err := os.MkdirAll(dir, 0o700)
		if err == nil && name != "" {
			err = os.WriteFile(dir+name, []byte(files[i+1]), 0o700)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	binary, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return hosts.Registry{
		System: launch.System{OS: system, Home: home, Getenv: func(string) string { return "" }},
		Target: launch.Target{Binary: binary, DataDir: filepath.Join(home, "data"), Profile: "default"},
	}
}

func TestAssistantsAreFoundByWhatTheyLeave(t *testing.T) {
	for _, test := range []struct{ system, path, want string }{
		{"linux", "notes.txt", ""},
		{"linux", ".config/Claude/", "claude-desktop"},
		{"linux", ".claude/", "claude-code"},
		{"linux", ".config/Code/User/", "vscode"},
		{"darwin", "Applications/Claude.app/", "claude-desktop"},
		{"darwin", "Library/Application Support/Claude/", "claude-desktop"},
		{"windows", "AppData/Local/Packages/Claude_invented/", "claude-desktop"},
		{"windows", "AppData/Local/Programs/cursor/", "cursor"},
	} {
		var found []string
		bare := computer(t, test.system).Standings() // a Mac has folders outside the home
		for i, s := range computer(t, test.system, test.path, "").Standings() {
			if s.IsFound && (!bare[i].IsFound || s.ID == test.want) {
				found = append(found, s.ID)
			}
		}
		if got := strings.Join(found, " "); got != test.want {
			t.Errorf("%+v: found %q", test, got)
		}
	}
}

func TestHowClaudeDesktopStands(t *testing.T) {
	const (
		config   = ".config/Claude/claude_desktop_config.json"
		manifest = ".config/Claude/Claude Extensions/x/manifest.json"
		switches = ".config/Claude/Claude Extensions Settings/x.json"
		ours     = `{"name": "wamcp"}`
	)
	for _, test := range []struct {
		files []string
		want  hosts.State
	}{
		{[]string{manifest, `{"name": "another"}`}, hosts.Absent},
		{[]string{manifest, ours}, hosts.ByExtension},
		{[]string{manifest, ours, switches, `{"isEnabled": true, "userConfig": {"profile": ""}}`}, hosts.ByExtension},
		{[]string{manifest, ours, switches, `{"isEnabled": false}`}, hosts.ExtensionOff},
		{[]string{manifest, ours, switches, `{"userConfig": {"sandbox": true}}`}, hosts.ExtensionSwitched},
		{[]string{manifest, ours, switches, `{"userConfig": {"profile": "loja"}}`}, hosts.Absent},
		{[]string{config, `{"mcpServers": {"wamcp": {"command": "/moved/wamcp", "args": ["serve"]}}}`}, hosts.Stale},
		{[]string{config, `{"mcpServers": {"wamcp": {"command": "wamcp", "args": ["serve", "--sandbox"]}}}`}, hosts.Invented},
		{[]string{config, `{`}, hosts.Unreadable},
	} {
		if got := computer(t, "linux", test.files...).Standings()[0].State; got != test.want {
			t.Errorf("with %q it is %s, want %s", test.files, got, test.want)
		}
	}

	inside := computer(t, "linux")
	inside.Target.Binary = "/anywhere/Claude Extensions/x/server/wamcp"
	if done, err := inside.Register(hosts.Clients[0]); done.Changed || err != nil || inside.Standings()[0].State != hosts.ByExtension {
		t.Errorf("the extension's own binary registered itself: %+v, %v", done, err)
	}
}

func TestABinaryThatWillMoveIsKnown(t *testing.T) {
	system := launch.System{OS: "linux", Home: "/home/ana", Getenv: func(name string) string { return map[string]string{"TEMP": "/scratch"}[name] }}
	for binary, want := range map[string]launch.Place{
		"/home/ana/Downloads/wamcp_1.0/wamcp":                   launch.InDownloads,
		"/scratch/unzipped/wamcp":                               launch.InTemporary,
		"/private/var/folders/x/T/AppTranslocation/y/d/wamcp":   launch.InTemporary,
		"/home/ana/.config/Claude/Claude Extensions/x/server/w": launch.InExtension,
		"/home/ana/bin/wamcp":                                   launch.Settled,
		"/tmpfiles/wamcp":                                       launch.Settled,
	} {
		if got := (launch.Target{Binary: binary}).Place(system); got != want {
			t.Errorf("%s is %s, want %s", binary, got, want)
		}
	}
}
