package tests

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

var (
	liveGroup = flag.String("live", "", "name of a test group of your linked account; TestLive is skipped without it")
	liveSend  = flag.Bool("live-send", false, "let TestLive send one message to that group")
)

// TestLive is the only test that reaches WhatsApp. It uses the profile that `wamcp auth` has linked.
func TestLive(t *testing.T) {
	if *liveGroup == "" {
		t.Skip("it needs a phone: see docs/sandbox.md")
	}
	w := &world{TB: t, binary: filepath.Join(t.TempDir(), "wamcp.exe"), dataDir: t.TempDir(), env: os.Environ()}
	if out, err := exec.Command("go", "build", "-o", w.binary, "../cmd/wamcp").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	w.serve().smoke(*liveGroup, *liveSend)
}

func TestTheLiveTestOnTheSandbox(t *testing.T) {
	w, c := linked(t)
	c.smoke("Condomínio", false)
	w.equal("frames without the second flag", w.frames(), 0)
	c.smoke("Condomínio", true)
	w.equal("frames with it", w.frames(), 1)
}

// smoke goes through the main job. It logs counts and outcomes, and nothing that anybody wrote.
func (c *client) smoke(group string, send bool) {
	w := c.w
	c.await("a connection", func() bool { return c.call("status", `{}`).Connection == "connected" })
	info := c.call("get_chat_info", `{"selector": %s}`, group)
	if info.Chat.Kind != "group" || len(info.Participants) < 2 {
		w.Fatalf("%q must be a group with somebody else in it; it is a %s chat of %d", group, info.Chat.Kind, len(info.Participants))
	}
	export := c.call("get_chat", `{"chat_id": %s, "max_messages": 500, "max_seconds": 60}`, info.Chat.ID)
	for export.Status == "running" {
		export = c.call("jobs", `{"op": "wait", "job_id": %s}`, export.JobID)
	}
	w.Logf("export: %d messages, %s", export.MessageCount, export.Coverage.verdict())
	if export.Status != "done" || export.MessageCount == 0 || export.Coverage.StopReason == "phone_no_response" {
		w.Errorf("the export is %s; it needs a message in the group and a phone that is online", export.Status)
	}

	photos := c.call("get_messages", `{"chat_id": %s, "types": ["image"], "limit": 1}`, info.Chat.ID).Messages
	if len(photos) == 0 {
		w.Fatal("post a photo in the group first")
	}
	w.Logf("photo: %d bytes", c.call("get_media", `{"message_id": %s}`, photos[0].ID).Bytes)
	if !send {
		return
	}

	action := c.call("send_message", `{"chat_id": %s, "text": %s}`, info.Chat.ID, "wamcp test at "+time.Now().Format(time.TimeOnly))
	if action.NeedsApproval {
		w.Fatal("the send needs approval: write in the group from the phone first")
	}
	w.equal("the send", c.confirm(action).Status, "sent")
	w.equal("a second confirmation is a replay", c.confirm(action).Replayed, true)
	c.await("a delivery receipt", func() bool { return c.call("jobs", `{"action_id": %s}`, action.ActionID).Delivery != "accepted" })
}

// await is eventually for a world that may have no sandbox to report on.
func (c *client) await(what string, holds func() bool) {
	c.w.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.w.Fatalf("gave up waiting for %s; status says: %s", what, c.call("status", `{}`).Hint)
		}
	}
}
