package tests

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

const setSetting = `{"op": "set", "key": %s, "value": %s}`

func TestAToolTightensSettingsOnlySoFar(t *testing.T) {
	w, c := sender(t)
	for _, tc := range []struct{ key, tooFar, furthest string }{
		{"action_ttl", "1ms", "1m"}, {"send_interval", "1h", "30s"}, {"send_per_minute", "1", "2"},
	} {
		w.contains("the bound", c.refuses("forbidden", "settings", setSetting, tc.key, tc.tooFar).Message, " "+tc.furthest)
		w.equal(tc.key, c.call("settings", setSetting, tc.key, tc.furthest).Settings[tc.key], tc.furthest)
	}
	w.equal("a send at the bounds", c.confirm(c.prepare("Ana Lima", "Oi")).Status, "sent")
	w.run("config", "set", "send_interval", "1h")
	c.call("settings", setSetting, "send_interval", "60m") // which changes nothing
}

func TestDoctorShowsWhatToolsChangedAndHowToUndoIt(t *testing.T) {
	w, c := sender(t)
	w.run("config", "set", "action_ttl", "20m")
	before := w.run("config", "get")
	for _, value := range []string{"9m", "8m", "7m", "6m", "5m", "4m", "3m"} {
		c.call("settings", setSetting, "action_ttl", value)
	}
	c.call("settings", setSetting, "timezone", "Asia/Tokyo")
	c.call("settings", setSetting, "read_allow", "Ana Lima")
	w.run("call", "settings", request(setSetting, "read_only", "true"))

	check := w.findings()["settings"]
	w.equal("status", check.Status, "warn")
	for _, part := range []string{"action_ttl from 20m to 9m, at 20", "from 4m to 3m", "timezone from empty to Asia/Tokyo", `by an assistant in "test"`, "the call command"} {
		w.contains("the record", check.Detail, part)
	}
	commands := regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(check.Fix, -1)
	w.equal("commands", len(commands), 4)
	for _, command := range commands {
		terminal := exec.Command("/bin/sh", "-c", command[1])
		terminal.Env = w.env
		w.ok(terminal.Run())
		w.equal(command[1]+" is still offered", strings.Contains(w.findings()["settings"].Fix, command[0]), false)
	}
	w.equal("the settings", w.run("config", "get"), before)
	w.equal("status afterwards", w.findings()["settings"].Status, "ok")

	c.call("settings", setSetting, "action_ttl", "2m")
	w.writeSettings(strings.Replace(w.textOf(w.inProfile("settings.json")), `"action_ttl": "2m"`, `"action_ttl": "30m"`, 1))
	w.equal("status once the owner has edited the file", w.findings()["settings"].Status, "ok")
}

func TestAToolsReadAllowDoesNotBindTheOwner(t *testing.T) {
	w, c := sender(t)
	bruno := c.prepare("Bruno", "Oi").Target.ID
	c.call("settings", setSetting, "read_allow", "Ana Lima")
	export := as[result](w, w.run("export", "Bruno", "--backfill=false"))
	w.equal("messages exported", export.MessageCount, 1)
	c.refuses("forbidden", "jobs", `{"job_id": %s}`, export.JobID)
	w.contains("the call command", w.try("call", "get_messages", request(`{"chat_id": %s}`, bruno)).stdout, "forbidden")

	w.run("config", "set", "read_allow", "Ana Lima, me")
	c.call("settings", setSetting, "read_allow", "me")
	w.run("export", "Ana Lima", "--backfill=false")
	w.equal("outside the owner's own list", w.try("export", bruno).status, 1)
}
