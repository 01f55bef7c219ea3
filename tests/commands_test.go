package tests

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

func TestExitStatuses(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	for _, c := range []struct {
		args   string
		status int
		says   string
	}{
		{"--help", 0, "doctor"},
		{"--version", 0, "wamcp version"},
		{"completion bash", 0, "__start_wamcp"},
		{"__complete call whatsapp_get_m", 0, "whatsapp_get_messages"},
		{"call status", 0, `"not_linked"`},
		{"logout", 0, "No account is linked"},
		{"call whatsapp_get_messages {}", 1, `"invalid_request"`},
		{"call status {", 1, `"invalid_request"`},
		{"call nothing", 1, "whatsapp_status"},
		{"export Ninguém", 1, "no chat"},
		{"sync", 1, " auth`"},
		{"period 31/02/2026", 1, "wamcp: "},
		{"config set send_per_minute muitos", 1, "whole number"},
		{"--profile ../other call status", 1, "not a profile name"},
		{"--timezone Marte call status", 1, "Marte"},
		{"auth --phone 1234", 1, "country and area codes"},
		{"frobnicate", 2, "--help"},
		{"serve --frobnicate", 2, "--help"},
		{"export", 2, "--help"},
		{"export Ana --format docx", 2, "pdf"},
		{"config frobnicate", 2, "--help"},
	} {
		done := w.try(strings.Fields(c.args)...)
		w.equal("exit status of "+c.args, done.status, c.status)
		w.contains("output of "+c.args, done.stdout+done.stderr, c.says)
	}
}

func TestPeriodAndConfigCommands(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	read := func(args ...string) string {
		p := as[struct{ From, To string }](w, w.run(append([]string{"period", "--json"}, args...)...))
		return p.From + " " + p.To
	}
	w.equal("a week", read("semana passada", "--now", "2026-03-10T09:00:00"), "2026-03-02T00:00:00-03:00 2026-03-09T00:00:00-03:00")
	w.equal("a day with no midnight", read("ontem", "--now", "2018-11-05T09:00:00"), "2018-11-04T01:00:00-02:00 2018-11-05T00:00:00-02:00")

	w.run("config", "set", "timezone", "America/Manaus")
	w.equal("the setting's zone", read("2026-03-10"), "2026-03-10T00:00:00-04:00 2026-03-11T00:00:00-04:00")
	w.equal("the flag's zone", read("desde 2026-03-10", "--timezone", "UTC"), "2026-03-10T00:00:00Z ")
	w.run("--profile", "other", "config", "set", "language", "en")
	w.equal("another profile's zone", w.run("--profile", "other", "config", "get", "timezone"), zoneName+"\n")
	c := w.serve()
	w.equal("through the tool", c.call("settings", `{}`).Settings["timezone"], "America/Manaus")
	w.equal("after a tool's change", c.call("settings", `{"op": "set", "key": "language", "value": "en"}`).Settings["language"]+"\n", w.run("config", "get", "language"))
	w.run("config", "set", "language")
	w.equal("back to the default", c.call("settings", `{}`).Settings["language"], "pt")
}

func TestLinkingByCodeAndUnlinking(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, invented()...)
	auth := w.start("auth", "--phone", "+55 (11) 90000-0000")
	w.ok(w.server.PairCode(auth.line()))
	w.equal("auth's exit status", auth.finish().status, 0)
	before := as[result](w, w.run("call", "get_messages", `{"selector": "Ana Lima"}`))
	w.equal("messages from the shell", len(before.Messages) > 5, true)

	w.ok(filepath.WalkDir(w.dataDir, func(path string, entry fs.DirEntry, err error) error {
		if info, _ := entry.Info(); info != nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))

	c := w.serve()
	c.settle()
	w.contains("logout", w.run("logout"), "Unlinked")
	w.equal("linked device", w.server.Status().Device, "")
	w.equal("connection", c.call("status", `{}`).Connection, "not_linked")
	w.equal("newest message", c.call("get_messages", `{"chat_id": %s}`, before.Chat.ID).Messages[0].ID, before.Messages[0].ID)
	if _, err := os.Stat(w.inProfile("keys.db")); err == nil {
		t.Error("the keys are still there")
	}
}

func TestTheCodeIsDrawnAndServedOnASecretPath(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	w.env = append(w.env, "PATH="+t.TempDir()) // no browser to open
	auth := w.start("auth")
	file := regexp.MustCompile(`(?m)^/.*wamcp-open-.*\.html$`)
	w.eventually("the page's file", func() bool { return file.MatchString(auth.stderr.String()) })
	w.contains("the terminal", auth.stderr.String(), "█ ▄▄▄▄▄ █")
	w.equal("an address is printed", strings.Contains(auth.stderr.String(), "127.0.0.1"), false)
	redirect, err := os.ReadFile(file.FindString(auth.stderr.String()))
	w.ok(err)
	v := w.enter(regexp.MustCompile(`http://[^"]+`).FindString(string(redirect)))
	w.equal("the code", v.get("link-code.png").header.Get("Content-Type"), "image/png")
	for address, want := range map[string]int{v.folder + "link-code.png": 401, v.folder + "link-attempt": 401, originOf(v.folder) + "/link-code.png": 404} {
		response, err := (&http.Client{Transport: &http.Transport{}}).Get(address)
		w.ok(err)
		response.Body.Close()
		w.equal(address+" with no cookie", response.StatusCode, want)
	}
	w.equal("exit status when interrupted", auth.interrupt(), 1)
	w.contains("status afterwards", w.run("call", "status"), `"not_linked"`)
}
