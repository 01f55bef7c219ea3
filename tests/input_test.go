package tests

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

// records lists the files that a refused call must not add to.
func (w *world) records() (paths []string) {
	for _, folder := range []string{"actions", "jobs", "exports", "media"} {
		w.ok(filepath.WalkDir(w.inProfile(folder), func(path string, _ fs.DirEntry, err error) error {
			if !strings.HasSuffix(path, ".lock") {
				paths = append(paths, path)
			}
			return err
		}))
	}
	return paths
}

func TestBadInputIsRefusedWithAHintAndChangesNothing(t *testing.T) {
	w, c := linked(t)
	cursor := c.call("get_messages", `{"selector": "condominio", "limit": 2}`).NextCursor
	before, settings := w.records(), c.call("settings", `{}`).raw
	for _, bad := range []struct{ code, tool, request string }{
		{"invalid_request", "status", `{"verbose": true}`},
		{"invalid_request", "get_messages", `{}`},
		{"invalid_request", "get_messages", `[1]`},
		{"invalid_request", "get_messages", `{"selector": "Ana Lima", "chat_id": "c_0000000000"}`},
		{"invalid_request", "get_messages", `{"selector": "Ana Lima", "limit": 501}`},
		{"invalid_request", "get_messages", `{"selector": "Ana Lima", "limit": 1.5}`},
		{"invalid_request", "get_messages", `{"chat_id": "5511900000001@s.whatsapp.net"}`},
		{"invalid_request", "get_messages", `{"selector": "condominio", "cursor": "not a cursor"}`},
		{"invalid_request", "get_messages", request(`{"selector": "condominio", "cursor": %s}`, cursor[:len(cursor)-2])},
		{"invalid_request", "get_messages", request(`{"selector": "Ana Lima", "cursor": %s}`, cursor)},
		{"invalid_request", "list_chats", request(`{"cursor": %s}`, cursor)},
		{"invalid_request", "find", `{}`},
		{"invalid_request", "get_contact", `{}`},
		{"invalid_request", "get_message", `{}`},
		{"invalid_request", "get_media", `{"message_id": "../../keys.db"}`},
		{"invalid_request", "jobs", `{"op": "get", "job_id": "j_../../settings"}`},
		{"invalid_request", "jobs", `{"op": "get"}`},
		{"invalid_request", "get_chat", `{"selector": "Ana Lima", "format": "docx"}`},
		{"invalid_request", "send_message", `{"selector": "Ana Lima", "text": " \n"}`},
		{"invalid_request", "send_message", `{"op": "confirm", "action_id": "/etc/passwd", "confirmation_text": "x"}`},
		{"invalid_request", "settings", `{"op": "set", "key": "timezone", "value": "Brasil/Recife"}`},
		{"invalid_request", "settings", `{"op": "set", "key": "colour", "value": "azul"}`},
		{"invalid_request", "settings", `{"key": "language", "value": "en"}`},
		{"not_found", "get_messages", `{"chat_id": "c_0000000000"}`},
		{"not_found", "get_messages", `{"selector": "Ninguém Conhecido"}`},
		{"not_found", "get_messages", `{"selector": "Ana Lima", "sender": "Ninguém"}`},
		{"not_found", "get_contact", `{"contact_id": "p_0000000000"}`},
		{"not_found", "get_message", `{"message_id": "m_000000000000"}`},
		{"not_found", "get_media", `{"message_id": "m_unknown"}`},
		{"not_found", "jobs", `{"op": "wait", "job_id": "j_0000000000"}`},
		{"not_found", "send_message", `{"op": "confirm", "action_id": "a_0000000000", "confirmation_text": "x"}`},
		{"ambiguous", "get_chat", `{"selector": "ana"}`},
		{"ambiguous", "send_message", `{"selector": "ana", "text": "oi"}`},
		{"invalid_period", "get_messages", `{"selector": "Ana Lima", "period": "31/02/2026"}`},
		{"invalid_period", "get_chat", `{"selector": "Ana Lima", "period": "no tempo do onça"}`},
		{"invalid_period", "find", `{"query": "bolo", "period": "semana passada de manhãzinha talvez"}`},
		{"too_large", "send_message", request(`{"selector": "Ana Lima", "text": %s}`, strings.Repeat("a", 65_537))},
		{"too_large", "find", request(`{"query": %s}`, strings.Repeat("a", 2<<20))},
		{"forbidden", "settings", `{"op": "set", "key": "approval", "value": "phrase"}`},
	} {
		c.refuses(bad.code, bad.tool, strings.ReplaceAll(bad.request, "%", "%%"))
	}
	if after := w.records(); !slices.Equal(before, after) {
		t.Errorf("the profile had %q and has %q", before, after)
	}
	w.equal("settings", c.call("settings", `{}`).raw, settings)
	w.equal("frames", w.frames(), 0)

	all := c.refuses("invalid_request", "get_messages", `{"chat": "Ana", "since": "ontem", "order": "latest", "types": ["foto"], "limit": 0}`)
	for _, problem := range []string{`"chat"`, `"since"`, "request.order", "request.types.0", "request.limit"} {
		w.contains("the list of problems", all.Message, problem)
	}
	w.contains("the valid names", all.Hint, "chat_id, selector, period")
	candidates := c.refuses("ambiguous", "get_messages", `{"selector": "Ana"}`).Candidates
	w.equal("candidates", len(candidates), 2)
	w.equal("a candidate's ID", c.call("get_messages", `{"chat_id": %s}`, candidates[1].ID).Chat.Name, candidates[1].Name)
}

func TestWhatHostsDoToArgumentsIsUndone(t *testing.T) {
	w, c := linked(t)
	want := texts(c.call("get_messages", `{"selector": "Ana Lima", "limit": 3, "types": ["text"]}`).Messages)
	w.equal("messages", len(want), 3)
	for _, arguments := range []string{
		`{"request": "{\"selector\": \"Ana Lima\", \"limit\": 3, \"types\": [\"text\"]}"}`,
		`{"request": {"selector": "Ana Lima", "limit": "3", "types": "text"}, "wait_for_previous": true}`,
		`{"request": {"selector": "Ana Lima", "limit": 3.0, "types": "[\"text\"]", "chat_id": "", "period": null, "order": ""}}`,
		`{"selector": "Ana Lima", "limit": 3, "types": ["text"]}`,
	} {
		got, err := c.send(t.Context(), "get_messages", arguments)
		if err != nil || !slices.Equal(texts(got.Messages), want) {
			t.Errorf("%s gave %v %s", arguments, err, got.raw)
		}
	}
	for _, arguments := range []string{`{}`, `null`, `{"request": null}`} {
		got, err := c.send(t.Context(), "status", arguments)
		w.equal("status with "+arguments, fmt.Sprint(got.Connection, err), "connected<nil>")
	}
}

func TestWithoutALinkOrAConnection(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, invented()...)
	c := w.serve()
	w.contains("status", c.call("status", `{}`).Hint, " auth`")
	w.equal("chats", c.call("list_chats", `{}`).Coverage.verdict(), "partial offline")
	w.equal("search", c.call("find", `{"query": "bolo"}`).Coverage.verdict(), "partial offline")
	c.refuses("not_linked", "send_message", `{"selector": "+55 11 90000-0001", "text": "oi"}`)
	c.close()
	w.link().close()

	logins := w.server.Status().Counters["logins"]
	c = w.serve("--offline")
	w.equal("connection", c.call("status", `{}`).Connection, "offline")
	w.equal("a period that has ended", c.call("get_messages", `{"selector": "Ana Lima", "period": "anteontem"}`).Coverage.verdict(), "complete period_covered")
	audio := c.call("get_messages", `{"selector": "Ana Lima", "types": ["audio"]}`)
	w.equal("a period that goes on", audio.Coverage.verdict(), "partial offline")
	w.equal("freshness is stated", audio.Coverage.SyncedAt.IsZero(), false)
	c.refuses("offline", "get_media", `{"message_id": %s}`, audio.Messages[0].ID)
	action := c.call("send_message", `{"selector": "Ana Lima", "text": "oi"}`)
	c.refuses("offline", "send_message", confirmation, action.ActionID, action.ConfirmationPhrase)
	w.equal("logins", w.server.Status().Counters["logins"], logins)
	w.equal("once connected", w.serve().confirm(action).Status, "sent")
}
