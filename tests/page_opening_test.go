package tests

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

// holdsNothingOf checks that text has no part of an entrance: its port, its folder or its ticket.
func (w *world) holdsNothingOf(entrance, what, text string) {
	w.Helper()
	parts := strings.FieldsFunc(strings.TrimPrefix(entrance, "http://"), func(r rune) bool { return r == '/' || r == '=' })
	for _, part := range []string{parts[0], parts[1], parts[len(parts)-1]} {
		w.equal(what+" holds "+part, strings.Contains(text, part), false)
	}
}

// listeningPorts counts the TCP sockets on which a process listens.
func (w *world) listeningPorts(p *process) (n int) {
	w.Helper()
	folder := fmt.Sprintf("/proc/%d/", p.cmd.Process.Pid)
	descriptors, err := filepath.Glob(folder + "fd/*")
	w.ok(err)
	own := map[string]bool{}
	for _, descriptor := range descriptors {
		target, _ := os.Readlink(descriptor) // it may have been closed
		own[target] = true
	}
	for line := range strings.Lines(w.textOf(folder + "net/tcp")) {
		const state, inode, listens = 3, 9, "0A"
		if fields := strings.Fields(line); fields[state] == listens && own["socket:["+fields[inode]+"]"] {
			n++
		}
	}
	return n
}

func TestAnAssistantCanOpenThePageAndNothingMore(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	opened := w.withBrowser()
	server := w.start("serve", "--read-only", "--verbose")
	c := w.connect(server, nil)
	c.call("status", `{}`)
	w.equal("ports before the page is opened", w.listeningPorts(server), 0)

	answer := c.call("settings", `{"op": "open"}`)
	w.contains("the answer", answer.raw, `"opened":true`)
	w.equal("ports afterwards", w.listeningPorts(server), 1)
	w.eventually("the browser", func() bool { return len(opened()) > 0 })
	entrance := opened()[0]
	w.equal("the page", w.enter(entrance).get("").status, http.StatusOK)
	w.holdsNothingOf(entrance, "the answer", answer.raw)
	w.holdsNothingOf(entrance, "the browser's command line", w.browserNotes("arguments")[0])
	w.equal("the answer names the file", strings.Contains(answer.raw, "wamcp-open"), false)

	c.refuses("invalid_request", "settings", `{"op": "open", "key": "rules"}`)
	// On a slow computer, the first tabs may be a minute old before the limit is reached.
	w.eventually("a refusal", func() bool { return c.try("settings", `{"op": "open"}`).Error != nil })
	c.close()
	w.holdsNothingOf(entrance, "the log", server.stderr.String())
	w.equal("files left behind", w.redirectFiles(), 0)
}

func TestAnAssistantLearnsWhenThePageCannotOpen(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	w.contains("with no screen", w.serve().refuses("invalid_request", "settings", `{"op": "open"}`).Hint, "double click")
	w.contains("from the shell", w.try("call", "settings", `{"op": "open"}`).stdout, "no screen")
}

func TestThePageOpensThoughTheSettingsAreDamaged(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	w.run("config", "set", "approval", "always")
	w.withBrowser()
	c := w.serve()
	w.ok(os.WriteFile(w.inProfile("settings.json"), []byte("{"), 0o600))
	for _, request := range []string{`{}`, `{"op": "set", "key": "language", "value": "en"}`} {
		w.equal(request+" fails", c.try("settings", request).Error != nil, true)
	}
	c.call("settings", `{"op": "open"}`)
}

func TestThePageOutlivesACallFromTheShell(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	opened := w.withBrowser()
	w.contains("the answer", w.run("call", "settings", `{"op": "open"}`), `"opened": true`)
	w.eventually("the browser", func() bool { return len(opened()) > 0 })
	v := w.enter(opened()[0])
	v.get("nothing") // any screen with the menu
	w.contains("Close", v.post("quit").text(), "O wamcp foi fechado")
	w.eventually("the page to end", func() bool {
		response, err := v.client.Get(v.folder)
		if err == nil {
			response.Body.Close()
		}
		return err != nil
	})
}

func TestADoubleClickOpensThePage(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	w.contains("with no screen", w.run(), "Usage:")
	opened := w.withBrowser()
	p := w.start()
	w.eventually("the browser", func() bool { return len(opened()) > 0 })
	w.equal("the page", w.enter(opened()[0]).get("").status, http.StatusOK)
	w.equal("the exit status", p.interrupt(), 0)
	w.holdsNothingOf(opened()[0], "what it printed", p.stderr.String())
}

func TestWithNoAccountEveryToolNamesTheWayToThePage(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	c := w.serve()
	const message = `{"message_id": "m_0000000000000000"}`
	requests := map[string][]string{
		"status":        {`{}`},
		"list_chats":    {`{}`, `{"view": "unread"}`, `{"view": "awaiting_reply"}`, `{"view": "awaiting_them"}`, `{"view": "digest"}`, `{"view": "inbox"}`},
		"find":          {`{"query": "pix"}`, `{"scope": "contacts"}`, `{"scope": "files"}`, `{"period": "ontem", "format": "lines"}`, `{"query": "pix", "without": true}`},
		"get_contact":   {`{"selector": "Ana"}`, `{"selector": "+55 11 90000-0001"}`},
		"get_chat_info": {`{"selector": "Ana"}`, `{"selector": "eu"}`, `{"stats": true}`},
		"get_message":   {message},
		"get_messages":  {`{"selector": "Ana"}`},
		"get_chat":      {`{"selector": "Ana"}`, `{"selector": "eu"}`},
		"get_media":     {message},
		"understand":    {message},
		"send_message":  {`{"selector": "Ana", "text": "oi"}`, `{"selector": "+55 11 90000-0001", "text": "oi"}`},
		"jobs":          {`{}`, `{"op": "backfill"}`},
		"settings":      {`{}`},
	}
	for tool := range c.tools {
		name := strings.TrimPrefix(tool, "whatsapp_")
		w.equal("requests for "+name, len(requests[name]) > 0, true)
		for _, request := range requests[name] {
			answer := c.try(name, request).raw
			w.equal(name+" "+request+" says that no account is linked, in "+answer, strings.Count(answer, "No WhatsApp account is linked"), 1)
			w.contains(name+" "+request, answer, "whatsapp_settings with op: open")
		}
	}
}
