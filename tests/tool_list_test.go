package tests

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/domain/whatsapp/sandbox"
)

// Codex's code mode prints each tool with the instructions and its schemas as TypeScript, and cuts what exceeds 40,000 bytes.
func TestToolListFitsCodex(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	server := w.start("serve")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "codex-mcp-client"}, nil).
		Connect(w.Context(), &mcp.IOTransport{Reader: io.NopCloser(server.stdout), Writer: server.stdin}, nil)
	w.ok(err)
	list, err := session.ListTools(w.Context(), nil)
	w.ok(err)
	full, size := w.serve().tools, 0
	fields := func(tool *mcp.Tool) string {
		return fmt.Sprint(slices.Sorted(maps.Keys(w.schemaOf(tool.OutputSchema).Properties)))
	}
	for _, tool := range list.Tools {
		// The schemas are longer as JSON than as TypeScript, by more than Codex's own words.
		size += len(request("%s%s%s%s", session.InitializeResult().Instructions, tool.Description, tool.InputSchema, tool.OutputSchema))
		w.equal("the fields of "+tool.Name, fields(tool), fields(full[tool.Name]))
	}
	t.Logf("%d bytes", size)
	if w.equal("tools", len(list.Tools), 13); size > 40_000 {
		t.Errorf("the list has %d bytes", size)
	}
}

func TestPromptsTakeArgumentsAsHostsGiveThem(t *testing.T) {
	w, c := linked(t)
	render := func(name, group, period string) string {
		got, err := c.session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: name, Arguments: map[string]string{"group": group, "period": period}})
		w.ok(err)
		return got.Messages[0].Content.(*mcp.TextContent).Text
	}
	for _, c := range []struct{ group, period, want string }{
		{"Condomínio", "Jardim", `selector "Condomínio Jardim", period "últimos 7 dias"`},
		{"Condomínio", "ontem", `selector "Condomínio", period "ontem"`},
		{"Família", "outrora", `selector "Família", period "outrora"`},
		{"Família", "", `selector "Família", period "últimos 7 dias"`},
	} {
		w.contains("the summary", render("group-summary", c.group, c.period), c.want)
	}

	// opencode asks with $1 and $2, and then puts in the first word typed and the rest, or nothing.
	summary := strings.NewReplacer("$1", "Condomínio", "$2", "Jardim das Acácias").Replace(render("group-summary", "$1", "$2"))
	w.contains("a name of several words", summary, `"Condomínio Jardim das Acácias"`)
	w.contains("the summary's default", summary, `period "últimos 7 dias"`)
	w.contains("the review's default", strings.ReplaceAll(render("daily-review", "", "$1"), "$1", ""), `period "últimas 24 horas"`)
}

func TestReadsSayThatNoAccountIsLinked(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	c := w.serve()
	says := func(what, hint string) {
		w.Helper()
		w.contains(what, hint, c.call("status", `{}`).Hint)
		w.contains(what, hint, " auth`")
	}
	for _, view := range []string{"recent", "unread", "awaiting_reply", "awaiting_them", "digest", "inbox"} {
		says(view, c.call("list_chats", `{"view": %s}`, view).Hint)
	}
	for _, scope := range []string{"all", "chats", "contacts", "messages", "files", "links"} {
		says(scope, c.call("find", `{"query": "ana", "scope": %s}`, scope).Hint)
	}
	for _, tool := range []string{"get_messages", "get_chat_info", "get_contact", "get_chat"} {
		says(tool, c.refuses("not_found", tool, `{"selector": "Ana"}`).Hint)
	}
	me := c.call("get_contact", `{"selector": "me"}`)
	says("the owner's groups", me.Hint)
	says("the owner's chat", c.call("get_messages", `{"selector": %s}`, as[person](w, me.raw).ID).Hint)
	says("jobs", c.call("jobs", `{}`).Hint)
	c.close()
	w.equal("once linked", w.link().call("list_chats", `{"view": "unread"}`).Hint, "")
}
