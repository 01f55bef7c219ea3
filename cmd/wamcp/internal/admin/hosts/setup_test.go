package hosts

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"wamcp/cmd/wamcp/internal/admin/launch"
)

var target = launch.Target{Binary: "/bin/wamcp", DataDir: "/d", Profile: "default"}

// spelled fills in the words that target is started with, and the variables that Codex must pass on.
var spelled = strings.NewReplacer(
	"ARGS", `"serve", "--data-dir", "/d", "--profile", "default"`, "BIN", `"/bin/wamcp"`,
	"VARS", quoteAll(codexVariables), "OTHERS", quoteAll(codexVariables[2:]),
).Replace

const (
	codexLines  = "required = true\nstartup_timeout_sec = 120\ntool_timeout_sec = 600\nenv_vars = [VARS]\n"
	codexInline = "required = true, startup_timeout_sec = 120, tool_timeout_sec = 600, env_vars = [VARS]"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func saved(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func contentOf(path string) string { return string(must(os.ReadFile(path))) }

const freshJSON = `{
  "mcpServers": {
    "wamcp": {
      "command": BIN,
      "args": [ARGS]
    }
  }
}
`

var merges = []struct{ name, client, before, after string }{
	{"empty", "cursor", "", freshJSON},
	{"only a comment", "cursor", "// nada", "// nada\n" + freshJSON},
	{"null section", "cursor", "{\n  \"mcpServers\": null\n}\n", freshJSON},
	{
		"comments and tabs", "vscode",
		"// meu\n{\n\t\"servers\": {\n\t\t\"a\": {\"url\": \"http://x//y\"} // são\n\t},\n\t/* fim */ \"inputs\": [1.50e3],\n} // eof",
		"// meu\n{\n\t\"servers\": {\n\t\t\"a\": {\"url\": \"http://x//y\"}, // são\n\t\t\"wamcp\": {\n\t\t\t\"type\": \"stdio\",\n\t\t\t\"command\": BIN,\n" +
			"\t\t\t\"args\": [ARGS]\n\t\t}\n\t},\n\t/* fim */ \"inputs\": [1.50e3],\n} // eof\n",
	},
	{
		"trailing comma", "opencode",
		"{\n    \"theme\": \"x\",\n}\n",
		"{\n    \"theme\": \"x\",\n    \"mcp\": {\n        \"wamcp\": {\n            \"type\": \"local\",\n            \"command\": [BIN, ARGS]\n        }\n    }\n}\n",
	},
	{
		"the last of repeated keys", "cursor",
		"{\n\"mcpServers\": {},\n\"mcpServers\": {}\n}",
		"{\n\"mcpServers\": {},\n\"mcpServers\": {\n\"wamcp\": {\n\"command\": BIN,\n\"args\": [ARGS]\n}\n}\n}",
	},
	{
		"an old entry keeps its flags, variables and comments", "gemini",
		"{\"mcpServers\": {\"wamcp\": {\"env\": {\"A\": \"b\"}, \"command\": \"/old\", \"args\": [\"serve\",\n\"--data-dir=/old\", \"--read-only\" // sempre\n]}}}",
		"{\"mcpServers\": {\"wamcp\": {\"env\": {\"A\": \"b\"}, \"command\": BIN, \"args\": [\"serve\",\n\"--data-dir=/d\", \"--read-only\", \"--profile\", \"default\" // sempre\n]}}}",
	},
	{
		"an old entry with a wrapper", "opencode",
		`{"mcp": {"wamcp": {"command": ["go", "run", "./cmd/wamcp", "serve", "--read-only"], "enabled": true}}}`,
		`{"mcp": {"wamcp": {"command": [BIN, "serve", "--read-only", "--data-dir", "/d", "--profile", "default"], "enabled": true}}}`,
	},
	{"no args", "cursor", `{"mcpServers": {"wamcp": {"command": "x"}}}`, `{"mcpServers": {"wamcp": {"command": BIN, "args": [ARGS]}}}`},
	{"empty TOML", "codex", "", "[mcp_servers.wamcp]\ncommand = BIN\nargs = [ARGS]\n" + codexLines},
	{
		"a table's name inside a string", "codex",
		"note = '''\n[mcp_servers.wamcp]\n'''\n[mcp_servers.a] # outro\ncommand = 'a'",
		"note = '''\n[mcp_servers.wamcp]\n'''\n[mcp_servers.a] # outro\ncommand = 'a'\n\n[mcp_servers.wamcp]\ncommand = BIN\nargs = [ARGS]\n" + codexLines,
	},
	{
		"an old table", "codex",
		"[mcp_servers.\"wamcp\"]\ncommand='C:\\old' # aqui\nargs = [\n 'serve', # sempre\n]\n[mcp_servers.wamcp.env]\nA = 'b'\n",
		"[mcp_servers.\"wamcp\"]\n" + codexLines + "command=BIN # aqui\nargs = [\n 'serve', \"--data-dir\", \"/d\", \"--profile\", \"default\", # sempre\n]\n[mcp_servers.wamcp.env]\nA = 'b'\n",
	},
	{
		"dotted keys", "codex", "[mcp_servers]\nwamcp.command = 'x' # aqui\n",
		"[mcp_servers]\nwamcp.args = [ARGS]\nwamcp.required = true\nwamcp.startup_timeout_sec = 120\nwamcp.tool_timeout_sec = 600\n" +
			"wamcp.env_vars = [VARS]\nwamcp.command = BIN # aqui\n",
	},
	{
		"an inline entry", "codex", "[mcp_servers]\nwamcp = { command = 'x', args = [] }\n",
		"[mcp_servers]\nwamcp = { " + codexInline + ", command = BIN, args = [ARGS] }\n",
	},
	{
		"an inline section", "codex", "mcp_servers = { a = { command = 'a' } }\n",
		"mcp_servers = { wamcp = { command = BIN, args = [ARGS], " + codexInline + " }, a = { command = 'a' } }\n",
	},
	{
		"the owner's options and variables stay", "codex",
		"[mcp_servers.wamcp]\ncommand = 'x'\nargs = []\nrequired = false\ntool_timeout_sec = 5\nenv_vars = ['DISPLAY', 'MEU', {name = 'WAYLAND_DISPLAY'}, # aqui\n]\n",
		"[mcp_servers.wamcp]\nstartup_timeout_sec = 120\ncommand = BIN\nargs = [ARGS]\nrequired = false\ntool_timeout_sec = 5\n" +
			"env_vars = [OTHERS, 'DISPLAY', 'MEU', {name = 'WAYLAND_DISPLAY'}, # aqui\n]\n",
	},
	{
		"no variables yet", "codex", "[mcp_servers.wamcp]\nenv_vars = []\ncommand = 'x'\nargs = []\n",
		"[mcp_servers.wamcp]\nenv_vars = [VARS]\nrequired = true\nstartup_timeout_sec = 120\ntool_timeout_sec = 600\ncommand = BIN\nargs = [ARGS]\n",
	},
}

func TestMergingKeepsTheRestAndHappensOnce(t *testing.T) {
	t.Parallel()
	for _, m := range merges {
		t.Run(m.name, func(t *testing.T) {
			client, path := must(Find(m.client)), saved(t, m.before)
			done := must(client.Write(path, target))
			if diff := cmp.Diff(spelled(m.after), contentOf(path)); diff != "" {
				t.Error(diff)
			}
			if backup := contentOf(done.Backup); backup != m.before {
				t.Errorf("the backup holds %q", backup)
			}
			if again := must(client.Write(path, target)); again.Changed || len(must(os.ReadDir(filepath.Dir(path)))) != 2 {
				t.Errorf("a second run did something: %+v", again)
			}
		})
	}
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	t.Parallel()
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for _, m := range merges {
		if !strings.HasSuffix(m.before, "\n") {
			continue
		}
		utf16 := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf(m.before)))
		for _, before := range []string{crlf(m.before), "\ufeff" + crlf(m.before), utf16} {
			path := saved(t, before)
			done := must(must(Find(m.client)).Write(path, target))
			if diff := cmp.Diff(crlf(spelled(m.after)), contentOf(path)); diff != "" || contentOf(done.Backup) != before {
				t.Errorf("%s, saved as %q: %s", m.name, before, diff)
			}
		}
	}
}

func TestWhatCannotBeMergedIsLeftAlone(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ client, content, says string }{
		{"cursor", "{\n\"a\": 1\n\"b\": 2}", "line 3"},
		{"cursor", `{"mcpServers": {`, "line 1"},
		{"cursor", `{"a": `, "line 1"},
		{"cursor", "[]", "not an object"},
		{"cursor", "null", "not an object"},
		{"cursor", `{"mcpServers": []}`, "servers by name"},
		{"cursor", `{"mcpServers": {"wamcp": {"url": "https://example.com/mcp"}}}`, "not a command"},
		{"codex", "a = 1\nb = \n", "line 2"},
		{"codex", "[[mcp_servers]]\n", "servers by name"},
	} {
		path := saved(t, c.content)
		_, err := must(Find(c.client)).Write(path, target)
		if err == nil || !strings.Contains(err.Error(), c.says) || contentOf(path) != c.content || len(must(os.ReadDir(filepath.Dir(path)))) != 1 {
			t.Errorf("%q: got %v and %q", c.content, err, contentOf(path))
		}
	}
}

func TestLinksAndModesStay(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes, and links need a privilege")
	}
	client, original, link := must(Find("cursor")), saved(t, ""), filepath.Join(t.TempDir(), "mcp.json")
	must(0, os.Symlink(original, link))
	must(0, os.Chmod(original, 0o440))
	if _, err := client.Write(link, target); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("a read-only file: %v", err)
	}
	must(0, os.Chmod(original, 0o640))
	done := must(client.Write(link, target))
	if must(os.Readlink(link)) != original || contentOf(original) != spelled(freshJSON) || must(os.Stat(original)).Mode() != 0o640 {
		t.Errorf("the linked file holds %q, with mode %v", contentOf(original), must(os.Stat(original)).Mode())
	}
	if filepath.Dir(done.Backup) != filepath.Dir(link) || must(os.Stat(done.Backup)).Mode() != 0o600 {
		t.Errorf("the backup %s is not a private file beside the link", done.Backup)
	}
	if next := must(client.Write(link, launch.Target{Binary: "/new/wamcp", DataDir: "/d", Profile: "default"})); next.Backup == done.Backup {
		t.Error("a second backup replaced the first")
	}
}

func TestPathsStayText(t *testing.T) {
	t.Parallel()
	odd := launch.Target{Binary: `C:\Users\João "J" & <Cia>\wamcp.exe`, DataDir: "/R$ 10/100%\t'x' # y", Profile: "São_João"}
	for _, client := range Clients {
		path := filepath.Join(t.TempDir(), "new", "config")
		must(client.Write(path, odd))
		must(client.Write(path, target))
		servers := must(client.servers(contentOf(path)))
		if want := append([]string{odd.Binary, "serve"}, odd.Flags()...); len(servers) != 2 || !slices.Equal(servers[odd.Name()].words, want) {
			t.Errorf("%s: %s", client.ID, contentOf(path))
		}
	}
	for id, dir := range map[string]string{"gemini": "/a/$b", "vscode": "/a/${b}", "opencode": "/{env:b}"} {
		if _, err := must(Find(id)).Snippet(launch.Target{Binary: "/wamcp", DataDir: dir, Profile: "default"}); err == nil {
			t.Errorf("%s was given %s, which it would expand", id, dir)
		}
	}
}

func TestWhereEachClientKeepsItsFile(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	check := func(id, system, variable, want string) {
		t.Helper()
		getenv := func(name string) string { return map[string]string{variable: filepath.Join(home, "moved")}[name] }
		if got := must(Find(id)).File(launch.System{OS: system, Home: home, Getenv: getenv}); got != filepath.Join(home, want) {
			t.Errorf("%s on %s: got %s, want %s", id, system, got, want)
		}
	}
	create := func(path string) { must(0, os.MkdirAll(filepath.Join(home, path), 0o700)) }
	check("Claude Desktop", "darwin", "XDG_CONFIG_HOME", "Library/Application Support/Claude/claude_desktop_config.json")
	check("claude-code", "linux", "", ".claude.json")
	check("claude-code", "linux", "CLAUDE_CONFIG_DIR", "moved/.claude.json")
	check("codex", "windows", "CODEX_HOME", "moved/config.toml")
	check("gemini", "linux", "GEMINI_CLI_HOME", "moved/.gemini/settings.json")
	check("VS Code", "windows", "APPDATA", "moved/Code/User/mcp.json")
	check("opencode", "darwin", "", ".config/opencode/opencode.json")
	create(".config/opencode/opencode.jsonc")
	check("opencode", "windows", "", ".config/opencode/opencode.jsonc")

	const shared, packaged = "AppData/Roaming/Claude/claude_desktop_config.json", "AppData/Local/Packages/Claude_abc"
	const private = packaged + "/LocalCache/Roaming/Claude/claude_desktop_config.json"
	check("claude-desktop", "windows", "", shared)
	for _, step := range [][2]string{{packaged, private}, {shared, shared}, {private, private}} {
		create(step[0])
		check("claude-desktop", "windows", "", step[1])
	}
}
