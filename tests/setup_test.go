package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

// inHome is the path of something in the world's home folder.
func (w *world) inHome(path string) string { return filepath.Join(filepath.Dir(w.dataDir), path) }

func (w *world) textOf(path string) string {
	w.Helper()
	content, err := os.ReadFile(path)
	w.ok(err)
	return string(content)
}

func TestSetupRegistersAServerThatStarts(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	for client, file := range map[string]string{
		"claude-desktop": ".config/Claude/claude_desktop_config.json", "claude-code": ".claude.json", "cursor": ".cursor/mcp.json",
		"codex": ".codex/config.toml", "gemini": ".gemini/settings.json", "vscode": ".config/Code/User/mcp.json", "opencode": ".config/opencode/opencode.json",
	} {
		printed := w.run("setup", client)
		_, err := os.Stat(w.inHome(file))
		w.equal(client+" has no file before --write", os.IsNotExist(err), true)
		w.contains("the report", w.run("setup", client, "--write"), w.inHome(file))
		w.equal("the file of "+client, w.textOf(w.inHome(file)), printed)
	}
	w.equal("doctor", w.findings()["clients"].Detail, "registered in Claude Desktop, Claude Code, Cursor, Codex, Gemini CLI, VS Code, opencode")
	w.equal("an unclear client", w.try("setup", "claude").status, 2)

	shop := []string{"--data-dir", "meus dados", "--profile", "loja"}
	w.run(append(shop, "config", "set", "language", "en")...)
	w.run(append(shop, "setup", "cursor", "--write")...)
	entry := as[struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
		}
	}](w, w.textOf(w.inHome(".cursor/mcp.json"))).MCPServers["wamcp-loja"]
	w.equal("the command", entry.Command, w.binary)
	w.equal("the arguments", strings.Join(entry.Args, "|"), "serve|--data-dir|"+w.inHome("meus dados")+"|--profile|loja")
	w.equal("the profile served", w.serve(entry.Args[1:]...).call("settings", `{}`).Settings["language"], "en")
}

func TestDoctorFindsStaleRegistrations(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	path := w.inHome(".claude.json")
	for entry, says := range map[string]string{
		`"wamcp": {"command": "/gone/wamcp", "args": ["serve"]}`:                                  "/gone/wamcp, which is missing",
		`"wamcp": {"command": "BINARY", "args": ["serve", "--data-dir=/other"]}`:                  "another data folder, /other",
		`"wamcp": {"command": "BINARY", "args": ["serve"]}`:                                       ".local/share/wamcp",
		`"zap": {"command": "BINARY", "args": ["serve"], "env": {"WHATSAPP_MCP_DATA_DIR": "/e"}}`: "another data folder, /e",
		`"wamcp": {`: "cannot be read",
	} {
		w.ok(os.WriteFile(path, []byte(`{"mcpServers": {"other": {"command": "/gone/too"}, `+strings.ReplaceAll(entry, "BINARY", w.binary)+`}}`), 0o600))
		check := w.findings()["clients"]
		w.equal("the status of "+entry, check.Status, "warn")
		w.contains("the finding", check.Detail, says)
		if strings.HasPrefix(check.Fix, "Run") {
			w.run("setup", "claude-code", "--write")
			w.equal("after the fix", w.findings()["clients"].Detail, "registered in Claude Code")
		}
	}
}
