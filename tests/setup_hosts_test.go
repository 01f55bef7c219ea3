package tests

import (
	"os"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

func TestAnOlderCodexEntryIsNoticedAndCompleted(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	path := w.inHome(".codex/config.toml")
	w.ok(os.Mkdir(w.inHome(".codex"), 0o700))
	older := request("[mcp_servers.wamcp]\ncommand = %s\nargs = [\"serve\", \"--data-dir\", %s, \"--profile\", \"default\"]\n", w.binary, w.dataDir)
	for entry, lacks := range map[string]string{
		older: "(required, startup_timeout_sec, tool_timeout_sec, env_vars)",
		older + "required = true\nstartup_timeout_sec = 5\ntool_timeout_sec = 50\nenv_vars = [\"DISPLAY\"]\n": "(env_vars)",
	} {
		w.ok(os.WriteFile(path, []byte(entry), 0o600))
		check := w.findings()["clients"]
		w.equal("status", check.Status, "warn")
		w.contains("the finding", check.Detail, lacks)
		w.contains("the fix", check.Fix, "setup codex --write")
		w.run("setup", "codex", "--write")
		w.equal("after the fix", w.findings()["clients"].Detail, "registered in Codex")
		for _, part := range []string{"required = true", `"DISPLAY"`, `"WAYLAND_DISPLAY"`, `"HTTPS_PROXY"`, `"https_proxy"`} {
			w.contains("the entry", w.textOf(path), part)
		}
	}
}

func TestSetupSaysThatGeminiNeedsATrustedFolder(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	w.contains("printing", w.try("setup", "gemini").stderr, "folder that you trust")
	for _, when := range []string{"writing", "writing again"} {
		w.contains(when, w.run("setup", "gemini", "--write"), "folder that you trust")
	}
}

// codex exec runs a tool only if it is read-only, or neither destructive nor open to the world.
func TestJobsAndSettingsCanBeReadWithNobodyToAsk(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	c := w.serve()
	listed, err := c.session.ListTools(t.Context(), nil)
	w.ok(err)
	var asked []string
	for _, tool := range listed.Tools {
		if hints := tool.Annotations; !hints.ReadOnlyHint && (*hints.DestructiveHint || *hints.OpenWorldHint) {
			asked = append(asked, tool.Name)
		}
	}
	w.equal("tools that need a person's leave", strings.Join(asked, " "), "whatsapp_send_message whatsapp_settings")
	w.equal("settings unasked", len(c.call("status", `{}`).Settings), 0)
	w.equal("a setting", c.call("status", `{"settings": true}`).Settings["approval"], "risky")
}
