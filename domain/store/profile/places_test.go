package profile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func placesIn(system, home string) Places {
	local := filepath.Join(home, "AppData", "Local")
	return Places{OS: system, Home: home, Data: local, Temp: filepath.Join(local, "Temp")}
}

func TestTheDefaultDataFolder(t *testing.T) {
	const (
		fresh   = ".wamcp"
		earlier = "AppData/Local/wamcp"
		private = "AppData/Local/Packages/Claude_invented/LocalCache/Local/wamcp"
		foreign = "AppData/Local/Packages/Other_invented/LocalCache/Local/wamcp"
		archive = "/profiles/default/archive.db"
		keys    = "/profiles/default/keys.db"
	)
	for _, c := range []struct {
		name, system string
		sizes        map[string]int
		want         string
	}{
		{"a first run", "windows", nil, fresh},
		{"an earlier profile", "windows", map[string]int{earlier + archive: 1}, earlier},
		{"only its settings", "windows", map[string]int{earlier + "/profiles/default/settings.json": 1}, earlier},
		{"one that Claude Desktop made", "windows", map[string]int{private + archive: 1}, private},
		{"the linked one of two", "windows", map[string]int{earlier + archive: 9, private + archive: 1, private + keys: 1}, private},
		{"the linked one of two, reversed", "windows", map[string]int{earlier + archive: 1, earlier + keys: 1, private + archive: 9}, earlier},
		{"the fuller of two", "windows", map[string]int{earlier + archive: 1, private + archive: 9}, private},
		{"two alike", "windows", map[string]int{earlier + archive: 1, private + archive: 1}, earlier},
		{"one that was moved", "windows", map[string]int{fresh + archive: 1, earlier + archive: 9}, fresh},
		{"sockets and other profiles hide nothing", "windows", map[string]int{fresh + "/sockets/a": 1, fresh + "/profiles/loja/archive.db": 1, earlier + archive: 1}, earlier},
		{"another earlier profile", "windows", map[string]int{earlier + "/profiles/loja/keys.db": 1}, fresh},
		{"another app's files", "windows", map[string]int{foreign + keys: 1}, fresh},
		{"another system", "linux", map[string]int{fresh + archive: 1}, earlier},
	} {
		home := t.TempDir()
		for path, size := range c.sizes {
			path = filepath.Join(home, path)
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, make([]byte, size), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if got := placesIn(c.system, home).DataDir("default"); got != filepath.Join(home, c.want) {
			t.Errorf("%s: got %s, want %s", c.name, strings.TrimPrefix(got, home), c.want)
		}
	}
}

func TestWindowsPrefersASocketOutsideAppData(t *testing.T) {
	places := placesIn("windows", t.TempDir())
	for path, want := range map[string]bool{places.SocketFolders()[0]: false, places.NewDataDir(): false, places.Temp: true, places.Data: true} {
		if _, got := places.InAppData(path); got != want {
			t.Errorf("%s is in AppData: %t", path, got)
		}
	}
}
