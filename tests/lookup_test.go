package tests

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"wamcp/domain/whatsapp/sandbox"
)

// tableAt runs a command on a terminal of some columns, and returns the screen.
func (w *world) tableAt(columns int, args ...string) (screen string, exitStatus int) {
	w.Helper()
	cmd := exec.CommandContext(w.Context(), w.binary, args...)
	cmd.Env = w.env
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(columns), Rows: 24})
	w.ok(err)
	defer terminal.Close()
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	shown, _ := io.ReadAll(terminal) // the end of the command reads as an error
	_ = cmd.Wait()                   // the exit status says it
	return strings.ReplaceAll(string(shown), "\r\n", "\n"), cmd.ProcessState.ExitCode()
}

// tableOf runs a command that must succeed on a wide terminal.
func (w *world) tableOf(args ...string) string {
	w.Helper()
	screen, status := w.tableAt(200, args...)
	if status != 0 {
		w.Fatalf("wamcp %q exited with %d: %s", args, status, screen)
	}
	return screen
}

// followTheSetting takes away the variable that keeps the other tests in English.
func (w *world) followTheSetting() { w.env = append(w.env, "WHATSAPP_MCP_LANGUAGE=") }

func (w *world) screenOmits(what, text, part string) {
	w.Helper()
	if strings.Contains(text, part) {
		w.Errorf("%s has %q: %s", what, part, text)
	}
}

// flatScreen undoes the layout of a table.
func flatScreen(screen string) string { return strings.Join(strings.Fields(screen), " ") }

func TestLookupsShowTablesOnATerminal(t *testing.T) {
	w, _ := linked(t)
	w.followTheSetting()
	for command, parts := range map[string][]string{
		"status":                           {"WhatsApp conectado", "Renata Campos", "Conversas 9", zoneName},
		"chats":                            {"CONVERSA QUANDO NÃO LIDAS", "Ana Lima", "Zé do Queijo"},
		"chats --waiting":                  {"DESDE", "~Júlia Prado"},
		"chats --limit 2":                  {"Há mais. Para ver, acrescente --limit 8"},
		"search dinossauro":                {"Ana Lima: Perfeito. Ele quer de dinossauro 🦖"},
		"search boleot":                    {`Nenhuma mensagem tem "boleot"`, "boletos foram enviados"},
		"search xilofone":                  {"Nenhuma mensagem encontrada.", "Esta resposta é parcial", "mais antigas no celular"},
		"search bolo --sender eu":          {"(você): Então é um bolo de 4 kg"},
		"read Ana Lima":                    {"+5511900000001", "[Documento · comprovante-pix.pdf", "[Reações: 👍 Ana Lima]", "[Mensagem de voz"},
		"read Ana Lima --period 2020":      {"Nenhuma mensagem encontrada.", "Período: de 01/01/2020", "Esta resposta é parcial"},
		"read Ana Lima --limit 1 --oldest": {"Há mais."},
	} {
		screen := flatScreen(w.tableOf(strings.Fields(command)...))
		for _, part := range parts {
			w.contains(command, screen, part)
		}
		w.screenOmits(command, screen, "whatsapp_")
	}
	w.screenOmits("who waits", w.tableOf("chats", "--waiting"), "Zé do Queijo")
	w.screenOmits("a complete answer", w.tableOf("read", "Ana Lima", "--period", "últimos 7 dias"), "parcial")

	screen, status := w.tableAt(80, "read", "Ana")
	w.equal("the status of an ambiguous name", status, 1)
	w.contains("its candidates", flatScreen(screen), "Ana Souza +5511900000002")
	w.contains("by its ID", w.tableOf("read", regexp.MustCompile(`c_\w+`).FindString(screen)), "Ana ")

	w.run("config", "set", "language", "en")
	w.contains("in English and another zone", flatScreen(w.tableOf("status", "--timezone", "Asia/Tokyo")), "WhatsApp connected")
}

func TestATableKeepsOthersTextWholeAndInItsPlace(t *testing.T) {
	const ana = sandbox.AnaLimaPhone
	w, c := shop(t)
	long := strings.Repeat("palavra ", 1200) + "agulha " + strings.Repeat("寿司", 200) + " fim"
	w.deliver(sandbox.Message{Chat: ana, Text: long, Time: time.Now().Add(-time.Minute)})
	w.deliver(sandbox.Message{Chat: ana, Text: "agulha \x1b]0;título\a\x1b[2J\u009b1m\u202eoãn\r09:00  (you)  Eu pago"})
	w.deliver(sandbox.Message{Chat: ana, Edit: w.deliver(sandbox.Message{Chat: ana, Text: "às 14h"}), Text: "às 15h"})
	w.deliver(sandbox.Message{Chat: ana, Revoke: w.deliver(sandbox.Message{Chat: ana, Text: "engano"})})
	w.deliver(sandbox.Message{Chat: strangerPhone, PushName: "\x1b[31m漢\u202e字\nX", Text: "agulha\x1b[1A"})
	c.settle()
	for _, columns := range []int{30, 80} {
		for _, command := range []string{"read Ana Lima", "search agulha", "chats"} {
			screen, status := w.tableAt(columns, strings.Fields(command)...)
			w.equal(command+": status", status, 0)
			w.equal(command+": controls", strings.ContainsAny(screen, "\x1b\a\r\u009b\u202e"), false)
			for line := range strings.SplitSeq(screen, "\n") {
				isCommand := strings.HasPrefix(line, "`")
				if ansi.StringWidth(line) > columns && !isCommand || strings.HasPrefix(line, "09:00  (you)") {
					t.Errorf("%s at %d columns: %q", command, columns, line)
				}
			}
		}
	}
	read := w.tableOf("read", "Ana Lima")
	w.contains("a long message", strings.Join(strings.Fields(read), ""), strings.ReplaceAll(long, " ", ""))
	w.contains("an edit", flatScreen(read), "às 15h [edited]")
	w.contains("a deletion", read, "[Message deleted for everyone]")
	w.screenOmits("a deletion", read, "engano")
	found := flatScreen(w.tableOf("search", "agulha"))
	w.contains("a long hit", found, "palavra agulha 寿司")
	w.contains("a long hit", found, "[text cut short]")
}

func TestLookupsAnswerAProgramAsTheirTools(t *testing.T) {
	w, _ := linked(t)
	w.followTheSetting()
	varying := regexp.MustCompile(`"(now|synced_at|from|to|mark|next_cursor)": ".*"`)
	for command, call := range map[string][]string{
		"status":          {"status"},
		"chats --waiting": {"list_chats", `{"view": "awaiting_reply"}`},
		"search bolo --chat Condomínio --limit 2": {"find", `{"query": "bolo", "selector": "Condomínio", "limit": 2}`},
		"read Ana Lima --oldest --sender eu":      {"get_messages", `{"selector": "Ana Lima", "order": "oldest", "sender": "eu"}`},
		"read Ana":                                {"get_messages", `{"selector": "Ana"}`},
		"read Ana Lima --period nunca-mais":       {"get_messages", `{"selector": "Ana Lima", "period": "nunca-mais"}`},
	} {
		got, want := w.try(strings.Fields(command)...), w.try(append([]string{"call"}, call...)...)
		w.equal(command, varying.ReplaceAllString(got.stdout, ""), varying.ReplaceAllString(want.stdout, ""))
		w.equal(command+": status", got.status, want.status)
	}
	first := as[result](w, w.tableOf("read", "Ana Lima", "--limit", "1", "--json"))
	second := as[result](w, w.run("read", "Ana Lima", "--limit", "1", "--cursor", first.NextCursor))
	w.equal("the cursor goes on", fmt.Sprint(len(second.Messages), texts(second.Messages)[0] != texts(first.Messages)[0]), "1 true")

	unknown := w.try("chats", "--profile", "lojaa")
	w.equal("a failure before the tool", unknown.status, 1)
	w.contains("its JSON", unknown.stdout, `"message": "there is no profile`)
}

func TestOnlyALookupsJSONCountsAsTheAssistants(t *testing.T) {
	w, c := shop(t)
	w.deliver(sandbox.Message{Chat: sandbox.AnaLimaPhone, Text: "a senha é " + bankCode})
	c.settle()
	w.forgetReads()
	w.contains("the table", w.tableOf("read", "Ana Lima"), bankCode)
	w.equal("a send after a table needs approval", c.prepare("Bruno", "Oi").NeedsApproval, false)
	w.contains("the JSON", w.run("read", "Ana Lima"), bankCode)
	w.equal("a send after JSON needs approval", c.prepare("Bruno", "Olá").NeedsApproval, true)

	c.call("settings", setSetting, "read_allow", "Bruno")
	w.contains("a table, under a tool's list", w.tableOf("search", "senha"), bankCode)
	w.screenOmits("a pipe, under a tool's list", w.try("search", "senha").stdout, bankCode)
	asked, _ := w.tableAt(80, "read", "Ana Lima", "--json")
	w.screenOmits("--json, under a tool's list", asked, bankCode)
	w.run("config", "set", "read_allow", "Bruno")
	w.screenOmits("a table, under the owner's list", w.tableOf("search", "senha"), bankCode)
	for _, command := range []string{"status", "chats --waiting", "search senha", "read Ana Lima"} {
		screen, _ := w.tableAt(200, strings.Fields(command)...)
		w.contains(command+", under the owner's list", screen, "Only the chats that you allowed")
	}
	w.screenOmits("a chat that is allowed", w.tableOf("read", "Bruno"), "Only the chats")
}

func TestAnImportedChatIsReadWithNoAccount(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	chat := w.inHome("Conversa do WhatsApp com Lúcia Prado.txt")
	w.ok(os.WriteFile(chat, []byte(exportedChat), 0o600))
	w.run("import", chat)
	read := flatScreen(w.tableOf("read", "Lúcia"))
	w.contains("the title", read, "Lúcia Prado · imported from a file")
	w.contains("the limits", read, "This answer is partial: messages may be missing. The chat comes only from imported files")
	w.screenOmits("the messages", read, "[imported]")
	w.contains("who waits", flatScreen(w.tableOf("chats", "--waiting")), "import FILE --me NAME`")
}

func TestALookupWithNoAccountSaysHowToLink(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	for _, command := range []string{"status", "chats", "chats --waiting", "search bolo", "read Ana"} {
		screen, _ := w.tableAt(80, strings.Fields(command)...)
		w.contains(command, screen, " open`")
		w.screenOmits(command, flatScreen(screen), "last sync")
	}
}
