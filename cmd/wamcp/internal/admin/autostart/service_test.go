package autostart

import (
	"encoding/xml"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"wamcp/cmd/wamcp/internal/admin/launch"
	"wamcp/tests/need"
)

// standIn logs its arguments and remembers whether the service is loaded. It fails the verb in $REFUSE.
const standIn = `#!/bin/sh
echo "$*" >> "$HOME/calls"
case " $* " in
*" $REFUSE "*) echo "Failed to connect to bus" >&2; exit 1 ;;
*" print "* | *" /Query "*) [ -s "$HOME/loaded" ] ;;
*" bootstrap "*) echo yes > "$HOME/loaded" ;;
*" /Create "*) /bin/cp "$5" "$HOME/loaded" ;;
*" bootout "* | *" /Delete "*) : > "$HOME/loaded" ;;
esac
`

// machine is a home folder, and a PATH that holds nothing but the stand-ins.
type machine struct {
	*testing.T
	home string
}

func newMachine(t *testing.T) machine {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-ins are shell scripts")
	}
	m, programs := machine{t, t.TempDir()}, t.TempDir()
	for _, name := range []string{"systemctl", "launchctl", "schtasks"} {
		m.ok(os.WriteFile(filepath.Join(programs, name), []byte(standIn), 0o700))
	}
	t.Setenv("PATH", programs)
	t.Setenv("HOME", m.home)
	t.Setenv("REFUSE", "nothing")
	return m
}

func (m machine) ok(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m machine) service(system string, t launch.Target) Service {
	variables := map[string]string{"USERDOMAIN": "LOJA", "USERNAME": "João", "PATH": ".:/a\nb:" + shellPath}
	getenv := func(name string) string { return variables[name] }
	s, err := For(launch.System{OS: system, Home: m.home, Getenv: getenv}, t)
	m.ok(err)
	return s
}

func (m machine) read(path string) string {
	content, err := os.ReadFile(filepath.Join(m.home, path))
	m.ok(err)
	return string(content)
}

var plain = launch.Target{Binary: "/bin/wamcp", DataDir: "/d", Profile: "loja"}

func TestInstallingTwiceAndUninstallingTwice(t *testing.T) {
	const reload, agent, name = "--user daemon-reload", "SESSION/local.wamcp-loja", " /TN wamcp-loja for João"
	const bootstrap = "bootstrap SESSION HOME/Library/LaunchAgents/local.wamcp-loja.plist"
	start, unload := []string{reload, "--user restart wamcp-loja.service", "--user enable wamcp-loja.service"}, []string{"print " + agent, "bootout " + agent, "print " + agent}
	create := []string{"/Create" + name, "/End" + name, "/Run" + name}
	for system, want := range map[string][]string{
		"linux":   slices.Concat(start, start, []string{"--user disable --now wamcp-loja.service", reload}),
		"darwin":  slices.Concat([]string{"print " + agent, bootstrap}, unload, []string{bootstrap}, unload),
		"windows": slices.Concat(create, create, []string{"/Query" + name, "/Change" + name + " /DISABLE", "/End" + name, "/Delete" + name + " /F", "/Query" + name}),
	} {
		m := newMachine(t)
		s := m.service(system, plain)
		m.ok(s.Install(t.Context()))
		m.ok(s.Install(t.Context()))
		for _, want := range []bool{true, false} {
			if found, err := s.Uninstall(t.Context()); found != want || err != nil {
				t.Errorf("%s: uninstalling gave %v, %v", system, found, err)
			}
		}
		var calls []string
		for line := range strings.Lines(strings.NewReplacer(m.home, "HOME", session(), "SESSION").Replace(m.read("calls"))) {
			call, _, _ := strings.Cut(strings.TrimSpace(line), " /XML")
			calls = append(calls, call)
		}
		if diff := cmp.Diff(want, calls); diff != "" {
			t.Errorf("%s: %s", system, diff)
		}
	}
}

func TestAFailedInstallLeavesThingsAsTheyWere(t *testing.T) {
	m := newMachine(t)
	s := m.service("linux", plain)
	t.Setenv("REFUSE", "daemon-reload")
	if err := s.Install(t.Context()); err == nil || !strings.Contains(err.Error(), "Failed to connect to bus") {
		t.Errorf("got %v", err)
	}
	if found, _ := s.Uninstall(t.Context()); found {
		t.Error("a unit was left")
	}
	t.Setenv("REFUSE", "nothing")
	m.ok(s.Install(t.Context()))
	t.Setenv("REFUSE", "restart")
	err := m.service("linux", launch.Target{Binary: "/new", DataDir: "/d", Profile: "loja"}).Install(t.Context())
	if unit := m.read(".config/systemd/user/wamcp-loja.service"); err == nil || !strings.Contains(unit, "/bin/wamcp") {
		t.Errorf("got %v and %s", err, unit)
	}
}

const odd = `São João & <Cia> 100%h $HOME ${x} ; `

// shellPath is what is usable of the PATH of whoever installs the service.
const shellPath = "/" + odd + `"\bin:/usr/bin`

func TestSystemdReadsPathsAsText(t *testing.T) {
	analyze := need.Program(t, "systemd-analyze")
	for _, folder := range []string{odd, odd + `d'Ávila "a" \n [*]`} {
		m := newMachine(t)
		target := launch.Target{Binary: filepath.Join(m.home, folder, "wamcp"), DataDir: "/" + folder, Profile: "default"}
		m.ok(os.Mkdir(filepath.Dir(target.Binary), 0o700))
		m.ok(os.WriteFile(target.Binary, nil, 0o700))
		s := m.service("linux", target)
		m.ok(s.Install(t.Context()))
		path, _ := s.Describe()
		verify := exec.Command(analyze, "--user", "verify", "--man=no", "--generators=no", path)
		verify.Env = []string{"HOME=" + m.home, "XDG_RUNTIME_DIR=" + m.home, "SYSTEMD_LOG_LEVEL=debug", "SYSTEMD_LOG_TARGET=console"}
		output, err := verify.CombinedOutput()
		// The dump quotes each word as a shell would, so a shell can read them back.
		_, line, _ := strings.Cut(string(output), "Command Line: ")
		line, _, _ = strings.Cut(line, "\n")
		if err != nil || line == "" {
			t.Fatalf("%v: %s", err, output)
		}
		if !strings.Contains(string(output), "Environment: PATH="+shellPath+"\n") {
			t.Errorf("systemd read another PATH: %s", output)
		}
		words, err := exec.Command("/bin/sh", "-c", `printf '%s\n' `+line).Output()
		m.ok(err)
		if want := strings.Join(append([]string{target.Binary}, arguments(target)...), "\n") + "\n"; !strings.HasSuffix(string(words), want) {
			t.Errorf("systemd read %s", line)
		}
	}
}

func TestLaunchdGetsPathsAsText(t *testing.T) {
	m := newMachine(t)
	target := launch.Target{Binary: "/" + odd + `"'/wamcp`, DataDir: "/" + odd, Profile: "default"}
	m.ok(m.service("darwin", target).Install(t.Context()))
	var agent struct {
		Words []string `xml:"dict>array>string"`
		Path  string   `xml:"dict>dict>string"`
	}
	m.ok(xml.Unmarshal([]byte(m.read("Library/LaunchAgents/local.wamcp.plist")), &agent))
	if diff := cmp.Diff([]string{target.Binary, "sync", "--stay", "--data-dir", target.DataDir, "--profile", "default"}, agent.Words); diff != "" {
		t.Error(diff)
	}
	if agent.Path != shellPath {
		t.Errorf("its PATH is %q", agent.Path)
	}
}

func TestWindowsGetsPathsAsText(t *testing.T) {
	m := newMachine(t)
	m.ok(m.service("windows", launch.Target{Binary: `C:\João & 100%\wamcp.exe`, DataDir: `D:\`, Profile: "default"}).Install(t.Context()))
	type definition struct {
		User      string `xml:"Triggers>LogonTrigger>UserId"`
		Command   string `xml:"Actions>Exec>Command"`
		Arguments string `xml:"Actions>Exec>Arguments"`
		// A task that repeats must leave its running instance alone, and a duration would end the repeating.
		Every     string `xml:"Triggers>TimeTrigger>Repetition>Interval"`
		Duration  string `xml:"Triggers>TimeTrigger>Repetition>Duration"`
		IfRunning string `xml:"Settings>MultipleInstancesPolicy"`
	}
	var got definition
	decoder := xml.NewDecoder(unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Reader(strings.NewReader(m.read("loaded"))))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	m.ok(decoder.Decode(&got))
	if want := (definition{`LOJA\João`, `"C:\João & 100%\wamcp.exe"`, `"sync" "--stay" "--data-dir" "D:\\" "--profile" "default"`, "PT5M", "", "IgnoreNew"}); got != want {
		t.Errorf("got %+v", got)
	}
	if err := m.service("windows", launch.Target{Binary: `C:\wamcp.exe`, DataDir: `C:\%TEMP%`, Profile: "default"}).Install(t.Context()); err == nil {
		t.Error("a variable was passed on")
	}
	if _, err := For(launch.System{OS: "linux"}, launch.Target{DataDir: "/a\nExecStart=/b"}); err == nil {
		t.Error("a line break was passed on")
	}
}
