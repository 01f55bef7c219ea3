package profile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/domain/settings"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(path, content string) { must(0, os.WriteFile(path, []byte(content), 0o600)) }

// readOnlyProfile has a rule that must not be lost.
func readOnlyProfile(t *testing.T) Profile {
	p := must(Open(t.TempDir(), "p"))
	must(0, p.Set(t.Context(), "read_only", "true", settings.ByOwner))
	return p
}

func TestAFirstUseHasTheDefaultsAndWritesNothing(t *testing.T) {
	p := must(Open(t.TempDir(), "p"))
	if got := must(p.Settings()); got.Approval != settings.ApproveRisky || exists(p.settingsFile().Path) || exists(p.spareFile().Path) {
		t.Errorf("got %+v, and the files %v", got, must(os.ReadDir(string(p))))
	}
}

func TestLostSettingsAreRefusedUntilRepaired(t *testing.T) {
	for content, remedy := range map[string]domain.RemedyKind{
		"removed":                        domain.RepairSettings,
		"":                               domain.RepairSettings,
		`{"version": 1, "values": null}`: domain.RepairSettings,
		`{"version": 1, "values": {"read_only": "maybe"}}`: SetOrRepair,
	} {
		p := readOnlyProfile(t)
		write(p.settingsFile().Path, content)
		if content == "removed" {
			must(0, os.Remove(p.settingsFile().Path))
		}
		if _, err := p.Settings(); err == nil || domain.AsError(err).Remedies[0].Kind != remedy {
			t.Errorf("%s: got %+v, want the remedy %s", content, err, remedy)
		}
		done := must(p.RepairSettings(t.Context()))
		if !done.Needed || !done.Restored || !must(p.Settings()).ReadOnly {
			t.Errorf("%s: the repair did %+v", content, done)
		}
		if content != "removed" && string(must(os.ReadFile(done.SetAside))) != content {
			t.Errorf("%s: it was not set aside", content)
		}
		if must(p.RepairSettings(t.Context())).Needed {
			t.Errorf("%s: a second repair was needed", content)
		}
	}
}

func TestARepairWithoutASpareGivesTheDefaults(t *testing.T) {
	p := readOnlyProfile(t)
	write(p.settingsFile().Path, "{")
	write(p.spareFile().Path, "{")
	if done := must(p.RepairSettings(t.Context())); done.Restored || must(p.Settings()).ReadOnly {
		t.Errorf("the repair did %+v", done)
	}
}

func TestNewerSettingsAreNeitherChangedNorRepaired(t *testing.T) {
	const newer = `{"version": 2, "rules": []}`
	p := readOnlyProfile(t)
	write(p.settingsFile().Path, newer)
	_, repairErr := p.RepairSettings(t.Context())
	for _, err := range []error{repairErr, p.Set(t.Context(), "language", "en", settings.ByOwner)} {
		if err == nil || !strings.Contains(err.Error(), "format version 2") {
			t.Errorf("got %v", err)
		}
	}
	if got := string(must(os.ReadFile(p.settingsFile().Path))); got != newer {
		t.Errorf("the file became %s", got)
	}
}

func TestSettingsWrittenByHandGetASpareExceptInABackup(t *testing.T) {
	for _, isBackup := range []bool{false, true} {
		p := must(Open(t.TempDir(), "p"))
		if isBackup {
			must(0, p.MarkAsBackup(""))
		}
		write(p.settingsFile().Path, "\ufeff"+`{"version": 1, "values": {"read_only": "true"}}`)
		if !must(p.Settings()).ReadOnly || exists(p.spareFile().Path) == isBackup {
			t.Errorf("in a backup: %t; the files are %v", isBackup, must(os.ReadDir(string(p))))
		}
	}
}

func TestAWatchNeverFallsBackOnTheDefaults(t *testing.T) {
	p := readOnlyProfile(t)
	watch := must(p.Watch())
	must(watch.Settings())

	must(0, os.Rename(string(p), string(p)+".moved"))
	must(Open(p.DataDir(), p.Name()))
	if _, err := watch.Settings(); err == nil {
		t.Error("it took the settings of another folder")
	}
	must(0, os.RemoveAll(string(p)))
	must(0, os.Rename(string(p)+".moved", string(p)))
	if !must(watch.Settings()).ReadOnly {
		t.Error("it lost the rule once the folder was back")
	}
	must(0, os.Remove(p.settingsFile().Path))
	must(0, os.Remove(p.spareFile().Path))
	if _, err := watch.Settings(); err == nil {
		t.Error("it took the loss of both files for a first use")
	}
}

func TestABackupIsOneUntilItIsRestored(t *testing.T) {
	live := must(Open(t.TempDir(), "invented"))
	backup := must(Open(t.TempDir(), "invented"))
	must(0, backup.MarkAsBackup(live))
	if live.IsBackup() || !backup.IsBackup() {
		t.Fatal("the marker does not tell the two apart")
	}
	must(0, os.RemoveAll(string(live)))
	must(0, os.Rename(string(backup), string(live)))
	if live.IsBackup() {
		t.Error("it is still a backup in its original's place")
	}
	write(live.BackupMarker(), "{")
	if !live.IsBackup() {
		t.Error("a damaged marker does not count")
	}

	early := must(Open(filepath.Join(t.TempDir(), "wamcp-invented-20260102-030405"), "invented"))
	write(early.Archive(), "")
	if !early.IsBackup() {
		t.Error("a backup from before markers was not known by its name")
	}
	write(early.Keys(), "")
	if early.IsBackup() {
		t.Error("it is still a backup after being linked")
	}
}

func TestProfileNames(t *testing.T) {
	for name, want := range map[string]bool{
		"São_João.2-a": true, "9": true, strings.Repeat("é", maxName): true,
		"": false, ".a": false, "-a": false, "a/b": false, "a b": false, "a\xff": false, strings.Repeat("a", maxName+1): false,
	} {
		if _, err := Locate(t.TempDir(), name); (err == nil) != want {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func BenchmarkSettings(b *testing.B) {
	p := must(Open(b.TempDir(), "p"))
	must(0, p.Set(b.Context(), "timezone", "America/Sao_Paulo", settings.ByOwner))
	watch := must(p.Watch())
	for b.Loop() {
		must(watch.Settings())
	}
}

func TestAWrongValueIsReportedEvenWhileTheFileIsDamaged(t *testing.T) {
	p := readOnlyProfile(t)
	write(p.settingsFile().Path, "")
	if err := p.Set(t.Context(), "read_only", "maybe", settings.ByOwner); !domain.HasCode(err, domain.InvalidRequest) {
		t.Errorf("got %v", err)
	}
}
