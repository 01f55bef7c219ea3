package launch

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"wamcp/domain/store/profile"
	"wamcp/tests/need"
)

func TestAShellReadsBackEveryWord(t *testing.T) {
	words := []string{"João", "a b", "d'Ávila", "$HOME", "`id`", `"a"`, `a\n`, "*", "~", "", "a;b&c", "!1", "#x"}
	line := ShellLine("darwin", append([]string{"printf", `%s\n`}, words...)...)
	got, err := exec.CommandContext(t.Context(), need.Program(t, "sh"), "-c", line).Output()
	if want := strings.Join(words, "\n") + "\n"; err != nil || string(got) != want {
		t.Errorf("%s printed %q, %v", line, got, err)
	}
}

func TestPowerShellLines(t *testing.T) {
	for want, words := range map[string][]string{
		`C:\Users\João\wamcp.exe --profile loja`:           {`C:\Users\João\wamcp.exe`, "--profile", "loja"},
		`& 'C:\Ana d''Ávila\wamcp.exe' --data-dir 'D:\$a'`: {`C:\Ana d'Ávila\wamcp.exe`, "--data-dir", `D:\$a`},
		`wamcp --data-dir 'D:\d’’Ávila'`:                   {"wamcp", "--data-dir", `D:\d’Ávila`},
	} {
		if got := ShellLine("windows", words...); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnExtensionIsNamedWhereATerminalFindsIt(t *testing.T) {
	places := profile.Places{OS: "windows", Home: t.TempDir()}
	inside := filepath.Join("Roaming", "Claude", "Claude Extensions", "wamcp", "server", "wamcp.exe")
	started := filepath.Join(places.Home, "AppData", inside)
	if got := seenFromOutside(places, started); got != started {
		t.Errorf("with no packaged app: got %s", got)
	}
	private := filepath.Join(places.Home, "AppData", "Local", "Packages", "Claude_invented", "LocalCache", inside)
	if err := os.MkdirAll(filepath.Dir(private), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(private, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, binary := range []string{started, private} {
		if got := seenFromOutside(places, binary); got != private {
			t.Errorf("%s: got %s", binary, got)
		}
	}
}
