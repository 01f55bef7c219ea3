package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"wamcp/domain/whatsapp/sandbox"
)

func (w *world) writeSettings(text string) {
	w.Helper()
	w.ok(os.WriteFile(w.inProfile("settings.json"), []byte(text), 0o600))
}

func TestUnusableSettingsStopCallsUntilTheyAreRepaired(t *testing.T) {
	w, c := sender(t)
	hidden := c.prepare("Bruno", "Oi").Target.ID
	w.run("config", "set", "read_allow", "Ana Lima")
	stops := func(cause string) {
		w.Helper()
		refusal := c.refuses("internal", "get_messages", `{"selector": "Bruno"}`)
		w.contains("the call's refusal", refusal.Message, cause)
		w.contains("its hint", refusal.Hint, "config repair")
		check := w.findings()["settings"]
		w.equal(cause+": doctor", check.Status, "fail")
		w.contains("doctor's cause", check.Detail, cause)
		w.contains("the repair", w.run("config", "repair"), "as wamcp last saved them")
		c.refuses("forbidden", "get_messages", `{"chat_id": %s}`, hidden)
	}
	for text, cause := range map[string]string{
		``:                               "it is empty",
		`null`:                           "not a JSON object",
		`{}`:                             `lacks "version"`,
		`{"version": 1}`:                 `lacks "values"`,
		`{"version": 1, "values": null}`: `"values" is null`,
		`{"version": 1, "Values": {}}`:   `it has "Values"`,
		`{"version": 1, "values": {}, "values": {}}`:                            `"values" twice`,
		`{"version": 1, "values": {}, "read_only": "true"}`:                     `"read_only" is outside "values"`,
		`{"version": 1, "values": {"read_alow": ""}}`:                           `no setting "read_alow"`,
		`{"version": 1, "values": {"Read_Only": "true"}}`:                       `must be written "read_only"`,
		`{"version": 1, "values": {"read_only": "true", "read_only": "false"}}`: `"read_only" twice`,
		`{"version": 1, "values": {"read_allow": null}}`:                        `"read_allow" is not text`,
		`{"version": 1, "values": {"read_allow": "Ana Lima"}}`:                  "read_allow must be IDs",
		"{\"version\": 1,\n\"values\": {},\n}":                                  "line 3",
	} {
		w.writeSettings(text)
		stops(cause)
	}
	w.ok(os.Remove(w.inProfile("settings.json")))
	w.equal("a new process", w.try("call", "list_chats").status, 1)
	w.equal("setting another key, which would drop the rest", w.try("config", "set", "language", "en").status, 1)
	stops("it is missing")
	w.contains("a repair that is not needed", w.run("config", "repair"), "Nothing was changed")
}

func TestSettingsThatWamcpDidNotWriteAreMissedToo(t *testing.T) {
	w := fromRelease(t, releases+"/3")
	allowed := w.run("config", "get", "send_allow")
	w.ok(os.Remove(w.inProfile("settings.json")))
	w.contains("a call", w.try("call", "--offline", "list_chats").stderr, "it is missing")
	w.run("config", "repair")
	w.equal("send_allow", w.run("config", "get", "send_allow"), allowed)
}

func TestReadingABackupsSettingsWritesNothing(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	w.run("config", "set", "approval", "always")
	w.run("call", "status")
	backup := w.backUp()
	spare := filepath.Join(backup, "last-good-settings.json")
	w.ok(os.Remove(spare)) // as in the backup of an earlier release
	w.equal("approval", w.run("--data-dir", filepath.Dir(filepath.Dir(backup)), "config", "get", "approval"), "always\n")
	_, err := os.Stat(spare)
	w.equal("it is as it was", os.IsNotExist(err), true)
}

func TestAProfileThatNeverHadSettingsHasTheDefaults(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	w.equal("a refused change", w.try("call", "settings", `{"op": "set", "key": "approval", "value": "phrase"}`).status, 1)
	w.equal("doctor", w.findings()["settings"].Status, "ok")
	w.equal("its backup", w.run("--data-dir", strings.TrimSpace(w.run("backup")), "config", "get", "approval"), "risky\n")
	w.writeSettings(`{"version": 1, "values": null}`)
	w.equal("such a backup by an earlier release", w.run("config", "get", "approval"), "risky\n")

	// Settings that were never good still count as having been there.
	w.writeSettings(`{"version": 1, "values": {"read_onli": "true"}}`)
	w.equal("misspelt", w.try("config", "get").status, 1)
	w.ok(os.Remove(w.inProfile("settings.json")))
	w.equal("and then removed", w.try("config", "get").status, 1)
	w.contains("the repair", w.run("config", "repair"), "the defaults apply")
	w.equal("afterwards", w.findings()["settings"].Status, "ok")
}

func TestSettingsAsNotepadSavesThem(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	w.run("config", "set", "approval", "always")
	text := strings.ReplaceAll(w.textOf(w.inProfile("settings.json")), "\n", "\r\n")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	w.ok(err)
	for _, saved := range []string{"\uFEFF" + text, wide} {
		w.writeSettings(saved)
		w.equal("approval", w.run("config", "get", "approval"), "always\n")
	}
}

func TestAProfileThatIsMovedUnderAServerStopsItsCalls(t *testing.T) {
	w, first := sender(t)
	first.close()
	w.run("config", "set", "read_allow", "Ana Lima")
	c, moved := w.serve("--offline"), w.inHome("moved")
	w.ok(os.Rename(w.inProfile(), moved))
	w.contains("moved", c.refuses("internal", "list_chats", `{}`).Message, "moved")
	w.run("config", "set", "language", "en") // which makes a profile with no rules in its place
	w.contains("replaced", c.refuses("internal", "list_chats", `{}`).Message, "replaced")
	w.ok(os.Rename(w.inProfile(), w.inHome("replacement")))
	w.ok(os.Rename(moved, w.inProfile()))
	w.equal("chats once it is back", len(c.call("list_chats", `{}`).Chats), 1)

	for _, name := range []string{"settings.json", "last-good-settings.json"} {
		w.ok(os.Remove(w.inProfile(name)))
	}
	w.contains("with no trace of the settings", c.refuses("internal", "list_chats", `{}`).Message, "it is missing")
}

func TestAnIncompleteJobRecordIsListedAsFailed(t *testing.T) {
	w, c := chatWithAna(t, sandbox.Message{Text: "oi"})
	id := c.export(`{"selector": "Ana"}`).JobID
	path := w.inProfile("jobs", id+".json")
	for _, text := range []string{strings.Replace(w.textOf(path), `"done"`, `"scheduled"`, 1), `{}`, `null`} {
		w.ok(os.WriteFile(path, []byte(text), 0o600))
		listed := as[struct{ Jobs []result }](w, c.call("jobs", `{}`).raw).Jobs
		w.equal("the list", fmt.Sprint(len(listed), " ", listed[0].JobID, " ", listed[0].Status), "1 "+id+" failed")
		w.contains("by its ID", c.refuses("internal", "jobs", `{"job_id": %s}`, id).Message, "incomplete")
	}
}

func TestADataFolderWhosePathIsTooLongIsRefusedAsSuch(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	home, err := filepath.EvalSymlinks(w.TempDir())
	w.ok(err)
	ofLength := func(n int) string {
		return (home + strings.Repeat("/"+strings.Repeat("d", 99), 7))[:n-1] + "d"
	}
	done := w.try("--data-dir", ofLength(602), "call", "status")
	w.contains("the refusal", fmt.Sprint(done.status, done.stderr), "1wamcp: the data folder's path is too long")
	left, err := os.ReadDir(home)
	w.ok(err)
	w.equal("folders made", len(left), 0)
	w.run("--data-dir", ofLength(504-len("/profiles/default/archive.db")), "call", "status")
}
