package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

func TestThePageRegistersAnAssistantOnce(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	file := w.installClaudeDesktop()
	w.ok(os.WriteFile(file, []byte(`{"mcpServers": {"other": {"command": "other"}}}`), 0o600))
	v := w.visitPage()
	shown := v.get("assistants")
	w.contains("a binary that will move", shown.text(), "pasta temporária")
	w.contains("the way back", shown.html, `class="back" href="computer"`)
	otherTab := *v
	otherTab.get("assistants")
	w.contains("registering", v.post("assistants-register", "client", "claude-desktop").text(), "Uma cópia das configurações anteriores")
	w.contains("the other tab", otherTab.post("assistants-register", "client", "claude-desktop").text(), "já tem o wamcp. Nada foi alterado")
	backups, err := filepath.Glob(file + ".*.bak")
	w.ok(err)
	w.equal("backups", len(backups), 1)
	w.contains("the command afterwards", w.run("setup", "claude-desktop", "--write"), "Nothing was changed")
	w.contains("a client's note", v.post("assistants-register", "client", "gemini-cli").text(), "O Gemini CLI só inicia o wamcp")

	const broken = `{"<script>alert(1)</script>`
	w.ok(os.WriteFile(file, []byte(broken), 0o600))
	w.contains("a broken file", v.get("assistants").text(), "não podem ser lidas")
	refused := v.post("assistants-register", "client", "claude-desktop")
	w.contains("registering there", refused.text(), "nada foi alterado")
	w.equal("its text is markup", strings.Contains(refused.html, "<script>alert"), false)
	kept, err := os.ReadFile(file)
	w.ok(err)
	w.equal("the broken file", string(kept), broken)
}

func TestTheExtensionGetsNoSecondEntry(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	file := w.installClaudeDesktop()
	folder := w.inHome(".config/Claude/Claude Extensions/local.mcpb.wamcp")
	w.ok(os.MkdirAll(folder, 0o700))
	w.ok(os.WriteFile(filepath.Join(folder, "manifest.json"), []byte(`{"name": "wamcp"}`), 0o600))
	v := w.visitPage()
	w.contains("the screen", v.get("assistants").text(), "não há nada a adicionar")
	v.post("assistants-register", "client", "claude-desktop")
	_, err := os.Stat(file)
	w.equal("no file was written", os.IsNotExist(err), true)
}

func TestTheInventedAccountOpensOnceInTheSameLanguage(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	w.env = append(w.env, "TMPDIR="+t.TempDir())
	file := w.installClaudeDesktop()
	v := w.visitPage()
	v.get("welcome")
	w.contains("in English", v.post("welcome-language", "language", "en").text(), "WhatsApp can ban your number")
	w.equal("the setting", w.run("config", "get", "language"), "en\n")
	otherTab := *v
	seen := welcomeField(otherTab.get("welcome"), "seen")
	w.contains("the button", v.post("welcome-invented", "seen", seen).text(), "It opens in another tab")
	w.contains("the other tab's", otherTab.post("welcome-invented", "seen", seen).text(), "It is open already")

	demo := w.enterOtherWamcp(1)
	w.contains("its link screen", demo.get("link").text(), "no real one can be linked here")
	w.equal("linking there", demo.post("link-start").status, 422)
	w.contains("its questions", demo.get("welcome-done").text(), "Ana Lima")
	demo.get("assistants")
	demo.post("assistants-register", "client", "claude-desktop")
	written, err := os.ReadFile(file)
	w.ok(err)
	w.contains("the entry", string(written), `"wamcpdemo"`)
	w.contains("its arguments", string(written), `["serve", "--sandbox"]`)
	w.contains("the real profile afterwards", v.get("assistants").text(), "Add to Claude Desktop")

	v.post("welcome-invented", "seen", welcomeField(v.get("welcome"), "seen"))
	w.enterOtherWamcp(2)
	w.eventually("the first to give way", func() bool { return !demo.isServed() })
	w.equal("tabs", len(w.browserNotes("opened")), 3)
}
