package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

func TestAMistypedProfileIsRefusedAndNotMade(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	w.contains("with no profile at all", w.try("--profile", "pessoal", "call", "status").stderr, "nor any other")
	w.run("--profile", "pessoal", "config", "set", "language", "en")
	w.serve("--profile", "loja").close()
	for _, command := range []string{
		"call list_chats", "call --offline status", "serve --offline", "export Ana", "doctor", "config", "config get", "config repair",
		"actions", "actions show a_0000000000", "access list", "backup", "period ontem", "sync", "logout",
	} {
		done := w.try(append([]string{"--profile", "pesoal"}, strings.Fields(command)...)...)
		w.contains(command, fmt.Sprint(done.status, done.stderr), `1wamcp: there is no profile "pesoal"; the profiles are: loja, pessoal`)
	}
	w.run("--profile", "pessoal", "call", "list_chats")
	w.env = append(w.env, "WHATSAPP_MCP_PROFILE=pesoal")
	w.contains("named by the variable", w.try("call", "list_chats").stderr, "loja, pessoal")
	w.contains("setup, which may come first", w.try("setup", "codex").stderr, `"pesoal" is a new one. The others are: loja, pessoal.`)
	w.run("help")
	made, err := os.ReadDir(filepath.Join(w.dataDir, "profiles"))
	w.ok(err)
	w.equal("profiles", len(made), 2)
}

func TestAServerNamesItsProfileAndNumber(t *testing.T) {
	w, first := sender(t)
	first.close()
	for name, want := range map[string]string{"default": "default, +" + sandbox.OwnerPhone, "loja": "loja"} {
		c := w.serve("--profile", name)
		w.equal("the title", c.session.InitializeResult().ServerInfo.Title, "WhatsApp ("+want+")")
		w.contains("the instructions", c.session.InitializeResult().Instructions, "profile: "+want+".")
		w.contains("the status", c.call("status", `{}`).raw, `"profile":"`+name+`"`)
	}
}
