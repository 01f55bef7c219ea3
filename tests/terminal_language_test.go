package tests

import (
	"errors"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

func TestHelpFollowsTheProfilesLanguage(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	w.followTheSetting()
	help := w.run("--help")
	w.contains("with no profile", help, "Uso:")
	w.equal("the first commands", strings.Join(regexp.MustCompile(`(?m)^  \w+  `).FindAllString(help, 5), ""), "  open    status    chats    search    read  ")
	_, err := os.Stat(w.dataDir)
	w.equal("help made nothing", errors.Is(err, fs.ErrNotExist), true)

	other := []string{"--data-dir", w.inHome("other"), "--profile", "shop"}
	w.run(append(other, "config", "set", "language", "en")...)
	for command, want := range map[string]string{
		"read --help": "Usage:", "help read": "Usage:", "frobnicate": "unknown command", "read --frobnicate": "unknown flag",
	} {
		done := w.try(append(strings.Fields(command), other...)...)
		w.contains(command, done.stdout+done.stderr, want)
	}
	w.contains("the default profile", w.run("help", "read"), "Uso:")
	w.contains("completions", w.run("__complete", "rea"), "read\tMostra as mensagens")

	w.ok(os.WriteFile(w.inHome("other/profiles/shop/settings.json"), []byte("{"), 0o600))
	w.contains("with damaged settings", w.run(append(other, "--help")...), "Uso:")
	w.env = append(w.env, "WHATSAPP_MCP_LANGUAGE=en")
	w.contains("with the variable", w.run("--help"), "Usage:")
}

func TestWrongUsageIsToldInPortuguese(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	w.followTheSetting()
	for command, want := range map[string]string{
		"stauts":                    `o comando "stauts" não existe em "wamcp". Você quis dizer status?`,
		"config frobnicate":         `o comando "frobnicate" não existe`,
		"help frobnicate":           `o comando "frobnicate" não existe`,
		"status agora":              "não aceita argumentos",
		"read":                      "escreva: wamcp read CONVERSA",
		"period":                    "escreva: wamcp period TEXTO",
		"export":                    "indique uma conversa",
		"backup a b":                "escreva: wamcp backup [PASTA]",
		"config set":                "escreva: wamcp config set CHAVE [VALOR]",
		"chats --todas":             "opção desconhecida: --todas",
		"search bolo -torta":        "opção desconhecida: -torta",
		"chats --limit":             "--limit precisa de um valor",
		"chats --limit dez":         `"dez" não é um valor válido para --limit`,
		"chats --limit 0":           "--limit vai de 1 a",
		"chats --json=sim":          "--json aceita true ou false",
		"chats --unread --waiting":  "--unread e --waiting não podem ser usadas juntas",
		"import x --date-order dia": "--date-order é dmy, mdy ou ymd",
	} {
		done := w.try(strings.Fields(command)...)
		w.equal(command+": status", done.status, 2)
		w.contains(command, done.stderr, want)
	}
}

func TestWhatAProgramReadsIsTheSameInAnyLanguage(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	chat := w.inHome("Conversa do WhatsApp com Lúcia Prado.txt")
	w.ok(os.WriteFile(chat, []byte(exportedChat), 0o600))
	w.run("import", chat)
	w.run("export", "Lúcia", "-o", "copia.txt")
	w.ok(os.WriteFile(w.inHome("copia.txt"), []byte("outra"), 0o600))
	// Times, IDs and amounts of free disk differ between two runs.
	varying := regexp.MustCompile(`\d+|"(\w+_id|path|uri|sha256|mark)": ".*"`)
	for _, args := range [][]string{
		{"--version"}, {"completion", "bash"}, {"config", "get"}, {"config", "get", "language"}, {"setup", "codex"}, {"access", "token"},
		{"doctor", "--json"}, {"period", "uns 3 meses atrás", "--json"}, {"period", "nunca-mais", "--json"}, {"period", "ontem", "--json", "--now", "já"},
		{"import", chat, "--json"}, {"import", "falta.txt", "--json"}, {"export", "Lúcia"}, {"verify", "copia.txt", "--json"},
		{"call", "get_messages", `{"selector": "ninguém"}`}, {"status"}, {"chats"}, {"search", "oi"}, {"read", "Lúcia"},
	} {
		w.env = append(w.env, "WHATSAPP_MCP_LANGUAGE=en")
		english := w.try(args...)
		w.env = append(w.env, "WHATSAPP_MCP_LANGUAGE=pt")
		portuguese := w.try(args...)
		what := strings.Join(args, " ")
		w.equal(what+" prints something", english.stdout != "", true)
		w.equal(what, varying.ReplaceAllString(portuguese.stdout, ""), varying.ReplaceAllString(english.stdout, ""))
		w.equal(what+": status", portuguese.status, english.status)
	}
	w.contains("verify's word", w.try("verify", "copia.txt").stdout, "CHANGED copia.txt\n")
	w.equal("a backup's path", strings.HasPrefix(w.run("backup"), w.inHome("wamcp-default-")), true)
	w.equal("the address of a server", regexp.MustCompile(`^http://127.0.0.1:\d+/mcp$`).MatchString(w.start("serve", "--http", "0").line()), true)
	w.equal("a raw QR code", strings.Contains(w.start("auth", "--qr-text", "--no-open").line(), " "), false)
}

func TestPromptsAskInPortugueseAndTakeBothLanguages(t *testing.T) {
	w, c := sender(t)
	w.followTheSetting()
	for typed, want := range map[string]string{"sim\n": "Aprovado.", "yes\n": "Aprovado.", "não\n": "Nada foi enviado."} {
		screen, status := w.approveAtTerminal(c.prepare(strangerPhone, "Oi, "+typed), typed)
		w.equal("status", status, 0)
		w.contains("the question", screen, "Digite sim")
		w.contains("the outcome", screen, want)
	}
	screen, status := w.atTerminal("no\n", "config", "set", "retention_days", "30")
	w.equal("a refusal's status", status, 1)
	w.contains("the question", screen, "sem volta")
	w.contains("the refusal", screen, "retention_days não foi alterado")
	w.contains("the doctor", w.try("doctor").stdout, "Solução:")
}

func TestWhoMadeAChangeIsToldInPortuguese(t *testing.T) {
	w, c := sender(t)
	w.followTheSetting()
	action := c.prepare(strangerPhone, "Oi")
	w.approveAtTerminal(action, "sim\n")
	w.contains("an approval", w.run("actions", "show", action.ActionID), "em um terminal (quem: usuário local ")
	w.run("call", "settings", `{"op": "set", "key": "read_only", "value": "true"}`)
	c.call("settings", setSetting, "approval", "always")
	doctor := w.try("doctor").stdout
	w.contains("a change by call", doctor, "por um assistente ou um script")
	w.contains("a change by a client", doctor, `por um assistente em "`)
	w.contains("for a program", w.try("doctor", "--json").stdout, "by an assistant or a script")
}
