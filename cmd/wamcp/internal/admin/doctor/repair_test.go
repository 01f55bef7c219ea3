//go:build !windows

package doctor

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"wamcp/cmd/wamcp/internal/admin/launch"
	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/domain"
	"wamcp/domain/settings"
	"wamcp/domain/store/profile"
)

var onPage = remedy.Voice{Page: true, Language: domain.Portuguese}

// newProfile makes a profile for a user whose home folder is empty.
func newProfile(t *testing.T) profile.Profile {
	t.Setenv("HOME", t.TempDir())
	for _, name := range []string{"XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"} {
		t.Setenv(name, "")
	}
	p, err := profile.Open(t.TempDir(), "default")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// checkOf examines a profile as far as is done without its archive, and returns one check.
func checkOf(t *testing.T, p profile.Profile, voice remedy.Voice, name string) Check {
	t.Helper()
	skip := func(profile.Profile, func(Subject)) error { return nil }
	checks := Examine(t.Context(), Request{DataDir: p.DataDir(), Profile: p.Name(), Voice: voice, Open: skip}).Checks
	return checks[slices.IndexFunc(checks, func(c Check) bool { return c.Name == name })]
}

// mendTwice makes the repair of a finding on the page, as a double click would.
func mendTwice(t *testing.T, p profile.Profile, found Check, want Repair) {
	t.Helper()
	if found.Status == OK || found.Repair != want || !want.IsAutomatic() || found.Fix == "" || regexp.MustCompile("`|--|chmod").MatchString(found.Fix) {
		t.Fatalf("found %+v", found)
	}
	for range 2 {
		if err := Mend(t.Context(), p, found.Repair); err != nil {
			t.Fatal(err)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestDamagedSettingsAreMended(t *testing.T) {
	p := newProfile(t)
	must(t, os.WriteFile(filepath.Join(string(p), "settings.json"), nil, 0o600))
	found := checkOf(t, p, onPage, "settings")
	if found.Title != "Configurações" || found.Detail != "o arquivo de configurações (settings.json) não pode ser usado: ele está vazio" {
		t.Errorf("on the page: %+v", found)
	}
	if got := checkOf(t, p, remedy.Voice{}, "settings"); got.Detail != "settings.json cannot be used: it is empty" || !strings.HasPrefix(got.Fix, "Run `wamcp config repair`") {
		t.Errorf("for a program: %+v", got)
	}
	mendTwice(t, p, found, Repair{Kind: RepairSettings})
	if got := checkOf(t, p, onPage, "settings"); got.Status != OK {
		t.Errorf("afterwards: %+v", got)
	}
}

func TestPermissionsAreMendedOnlyInsideTheProfile(t *testing.T) {
	p := newProfile(t)
	inside, outside := filepath.Join(string(p), "note"), filepath.Join(t.TempDir(), "shared")
	for _, path := range []string{inside, outside} {
		must(t, os.WriteFile(path, nil, 0o600))
		must(t, os.Chmod(path, 0o644))
	}
	must(t, os.Symlink(outside, filepath.Join(string(p), "link")))
	mendTwice(t, p, checkOf(t, p, onPage, "permissions"), Repair{Kind: RepairPermissions})
	for path, want := range map[string]os.FileMode{inside: 0o600, outside: 0o644} {
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode() != want {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
	}
}

func TestAClientsEntryIsMended(t *testing.T) {
	p := newProfile(t)
	path := filepath.Join(os.Getenv("HOME"), ".cursor", "mcp.json")
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(`{"mcpServers": {"wamcp": {"command": "/gone/wamcp", "args": ["serve"]}, "other": {"command": "kept"}}}`), 0o600))
	found := examiner{onPage}.clients(p)[0]
	if want := (Repair{Kind: RepairClient, Client: "cursor"}); found.Repair != want || strings.Contains(found.Fix, "`") {
		t.Fatalf("found %+v", found)
	}
	// The test's own binary is a temporary build, which no client may be given.
	must(t, register(found.Repair.Client, launch.Target{Binary: "/bin/sh", DataDir: p.DataDir(), Profile: p.Name()}))
	entries, err := os.ReadFile(path)
	must(t, err)
	if got := (examiner{onPage}).clients(p)[0]; got.Status != OK || !strings.Contains(string(entries), `"kept"`) {
		t.Errorf("afterwards: %+v\n%s", got, entries)
	}
}

func TestARepairThatNeedsTheOwnerIsRefused(t *testing.T) {
	if err := Mend(t.Context(), newProfile(t), Repair{Kind: RepairLink}); !domain.HasCode(err, domain.InvalidRequest) {
		t.Errorf("got %v", err)
	}
}

func TestThePageIsNotToldTheKeysThatAToolChanged(t *testing.T) {
	p := newProfile(t)
	must(t, p.Set(t.Context(), "read_only", "true", settings.ByAssistant))
	if got := checkOf(t, p, onPage, "settings"); got.Status != Warn || got.Detail != "um assistente mudou algumas delas" {
		t.Errorf("on the page: %+v", got)
	}
}
