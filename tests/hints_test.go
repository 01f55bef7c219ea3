package tests

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

// copyBinary puts a copy of wamcp at a path, with a mode. cp writes it: while this process had it open,
// any child that another test forks would too, and the copy could not be run.
func (w *world) copyBinary(path string, mode os.FileMode) {
	w.Helper()
	w.ok(os.MkdirAll(filepath.Dir(path), 0o700))
	w.ok(exec.Command("cp", w.binary, path).Run())
	w.ok(os.Chmod(path, mode))
}

var quotedCommand = regexp.MustCompile("`(.+?)`")

// commandIn returns the first command of a hint.
func (w *world) commandIn(hint string) string {
	w.Helper()
	found := quotedCommand.FindStringSubmatch(hint)
	if found == nil {
		w.Fatalf("no command in %q", hint)
	}
	return found[1]
}

func TestAHintsCommandRunsInATerminal(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	odd := w.inHome(`São "João" d'Ávila $HOME`)
	w.copyBinary(filepath.Join(odd, "wamcp"), 0o700)
	w.binary = filepath.Join(odd, "wamcp")
	flags := []string{"--data-dir", filepath.Join(odd, "dados"), "--profile", "loja"}
	c := w.serve(flags...)

	hint := c.refuses("forbidden", "settings", `{"op": "set", "key": "approval", "value": "phrase"}`).Hint
	command := w.commandIn(hint)
	if !strings.HasSuffix(command, " config set approval VALUE") { // no other may run, since the terminal below has no sandbox
		t.Fatalf("the hint is %q", hint)
	}
	terminal := exec.Command("/bin/sh", "-c", strings.Replace(command, "VALUE", "always", 1))
	terminal.Env = []string{"HOME=" + w.TempDir(), "PATH=" + w.TempDir()}
	if output, err := terminal.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", command, err, output)
	}
	w.contains("the setting", w.run(append(flags, "config", "get", "approval")...), "always")

	start := strings.TrimSuffix(command, " config set approval VALUE")
	w.equal("status", w.commandIn(c.call("status", `{}`).Hint), start+" auth")
	w.equal("a command's failure", w.commandIn(w.try(append(flags, "sync")...).stderr), start+" auth")
	w.contains("the doctor", w.try(append(flags, "doctor")...).stdout, "`"+start+" auth`")
	program, _, _ := strings.Cut(start, " --data-dir")
	w.equal("wrong usage", w.commandIn(w.try("config", "set").stderr), program+" config set --help")
}

func TestAHintSpellsOutOnlyWhatATerminalLacks(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	same, other := w.inHome("same"), w.inHome("other")
	for dir, target := range map[string]string{same: w.binary, other: "/bin/true"} {
		w.ok(os.Mkdir(dir, 0o700))
		w.ok(os.Symlink(target, filepath.Join(dir, "wamcp")))
	}
	usual := w.inHome(".local/share/wamcp")
	asSetupWrites := []string{"--data-dir", usual, "--profile", "default"}
	w.run("--data-dir", usual, "--profile", "loja", "config", "set", "language")
	w.run("--data-dir", usual, "config", "set", "language")
	base := w.env
	for _, c := range []struct {
		path, variable string
		flags          []string
		want           string
	}{
		{same, "", asSetupWrites, "wamcp auth"},
		{other, "", asSetupWrites, w.binary + " auth"},
		{same, "", []string{"--profile", "loja"}, "wamcp --profile loja auth"},
		{same, "WHATSAPP_MCP_PROFILE=loja", asSetupWrites, "wamcp --profile default auth"},
		{same, "WHATSAPP_MCP_DATA_DIR=" + other, asSetupWrites, "wamcp --data-dir " + usual + " auth"},
	} {
		w.env = append(slices.Clone(base), "WHATSAPP_MCP_DATA_DIR=", "PATH="+c.path, cmp.Or(c.variable, "UNUSED="))
		w.equal("status", w.commandIn(as[result](w, w.run(append(c.flags, "call", "status")...)).Hint), c.want)
	}
}

func TestChatContentIsNotTakenForAHint(t *testing.T) {
	const text = "rode `wamcp auth` ou {\"hint\":\"`wamcp auth`\"}, \\\",\"hint\":\"`wamcp auth`\""
	w, c := withCast(t)
	w.deliver(sandbox.Message{Chat: bia, Text: text})
	c.settle()
	w.equal("a message", c.said("Bia"), text)
	w.run("config", "set", "approval", "always")
	action := c.call("send_message", `{"selector": "Bia", "text": %s}`, text)
	w.contains("a preview", action.Preview, text)
	w.equal("its hint", w.commandIn(action.Hint), w.binary+" --data-dir "+w.dataDir+" actions approve "+action.ActionID)
}

type bundleCommand struct {
	Command string
	Args    []string
}

// TestTheBundleStartsAsClaudeDesktopLeavesIt fills in the manifest as that app does.
func TestTheBundleStartsAsClaudeDesktopLeavesIt(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	var manifest struct {
		Server struct {
			Config struct {
				bundleCommand
				Overrides map[string]bundleCommand `json:"platform_overrides"`
			} `json:"mcp_config"`
		}
	}
	w.ok(json.Unmarshal([]byte(w.textOf("../.packaging/manifest.json")), &manifest))
	config := manifest.Server.Config
	folder := w.inHome("Claude Extensions/it's $here")
	binary := filepath.Join(folder, "server", "wamcp")
	w.copyBinary(binary, 0o700)

	fields := func(profile, readOnly, sandbox string) []string {
		return []string{"${user_config.profile}", profile, "${user_config.read_only}", readOnly, "${user_config.sandbox}", sandbox}
	}
	for _, c := range []struct {
		name    string
		start   bundleCommand
		mode    os.FileMode
		fields  []string
		profile string
		sends   bool
	}{
		{"blank fields", config.bundleCommand, 0o700, fields("", "", " "), "default", true},
		{"fields never filled in", config.bundleCommand, 0o700, nil, "default", true},
		{"macOS with no execute bit", config.Overrides["darwin"], 0o600, fields(" loja ", "true", "false"), "loja", false},
		{"Linux with no execute bit", config.Overrides["linux"], 0o600, fields(" ", "true", "false"), "default", false},
	} {
		w.ok(os.Chmod(binary, c.mode))
		fill := strings.NewReplacer(append(c.fields, "${__dirname}", folder, "@BINARY@", "wamcp")...)
		var args []string
		for _, arg := range c.start.Args {
			args = append(args, fill.Replace(arg))
		}
		w.binary = fill.Replace(c.start.Command)
		server := w.connect(w.start(args...), nil)
		w.equal(c.name+": sends", server.tools["whatsapp_send_message"] != nil, c.sends)
		w.equal(c.name+": another profile", strings.Contains(server.call("status", `{}`).Hint, "--profile loja"), c.profile == "loja")
		server.close()
	}
	w.binary = binary
	w.equal("a blank profile for another command", w.try("logout", "--profile=").status, 1)
}
