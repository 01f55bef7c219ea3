package tests

import (
	"fmt"
	"os"
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

type finding struct{ Name, Status, Detail, Fix string }

// findings runs doctor, holds it to its own rules, and returns its checks by name.
func (w *world) findings() map[string]finding {
	w.Helper()
	done := w.try("doctor", "--json")
	report := as[struct {
		OK     bool
		Checks []finding
	}](w, done.stdout)
	checks, status := map[string]finding{}, 0
	for _, check := range report.Checks {
		if checks[check.Name] = check; check.Status == "fail" {
			status = 1
		}
		w.equal(check.Name+" has a fix", check.Fix != "", check.Status != "ok")
	}
	w.equal("doctor's verdict", fmt.Sprint(done.status, report.OK), fmt.Sprint(status, status == 0))
	return checks
}

func TestDoctorOnAWorkingProfile(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, invented()...)
	w.equal("before linking", w.findings()["link"].Status, "warn")
	c := w.link()
	checks := w.findings()
	for _, name := range []string{"folders", "permissions", "timezone", "database", "link", "connection", "freshness", "actions"} {
		w.equal(name, checks[name].Status, "ok")
	}
	w.contains("the owner", checks["connection"].Detail, fmt.Sprint(c.cmd.Process.Pid))
	w.contains("free disk", checks["disk"].Detail, "free")

	w.fault(sandbox.CloseBefore, 1)
	action := c.confirm(c.call("send_message", `{"selector": "Ana Lima", "text": "oi"}`))
	c.settle()
	c.close()
	logins := w.server.Status().Counters["logins"]
	checks = w.findings()
	w.contains("the action in doubt", checks["actions"].Status+checks["actions"].Detail, "warn1 in doubt: "+action.ActionID)
	w.equal("logins by doctor", w.server.Status().Counters["logins"], logins)
}

func TestDoctorOnABrokenProfile(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	w.run("call", "status")
	w.ok(os.Chmod(w.inProfile(), 0o755))
	w.ok(os.WriteFile(w.inProfile("archive.db"), []byte("this was never a database, and is long enough to be refused as one"), 0o600))
	checks := w.findings()
	w.contains("permissions", checks["permissions"].Status+checks["permissions"].Fix, "failRun: chmod")
	w.contains("database", checks["database"].Status+checks["database"].Fix, "failRestore")

	w.ok(os.WriteFile(w.inProfile("settings.json"), []byte(`{"version": 1, "values": {"approval": "never"}}`), 0o600))
	w.contains("settings", w.findings()["settings"].Fix, "config set approval")
	w.run("config", "set", "approval", "risky")
	w.equal("settings once mended", w.findings()["settings"].Status, "ok")

	w.ok(os.WriteFile(w.inProfile("settings.json"), []byte(`{"version": 2}`), 0o600))
	w.contains("newer settings", w.findings()["settings"].Detail, "format version 2")
	w.equal("changing newer settings", w.try("config", "set", "language", "en").status, 1)
}
