package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/files"
	"wamcp/domain/store/profile"
	"wamcp/domain/store/sqlite"
)

// brokenArchive advises giving up the archive only when the disk is not to blame.
func brokenArchive(name string, p profile.Profile, err error) Check {
	switch {
	case sqlite.IsFull(err) || errors.Is(err, syscall.ENOSPC):
		return broken(name, err, "Free some space, and leave the archive as it is: the disk is too full to open it.")
	case sqlite.CannotWrite(err) || files.IsUnwritable(err):
		return broken(name, err, fmt.Sprintf("Check that the disk is connected and has room, and that you can read and write %s. Leave the archive as it is.", p.Archive()))
	}
	return broken(name, err, fmt.Sprintf("Restore %s from a backup, with wamcp stopped and any archive.db-wal moved away; "+
		"or move both away and run `wamcp auth --reset` to get the phone's history again.", p.Archive()))
}

func database(ctx context.Context, s Subject) Check {
	err := s.Archive.Check(ctx)
	var totals domain.Totals
	if err == nil {
		totals, err = archive.Query(ctx, s.Archive, archive.Unrestricted, (*archive.Reader).Totals)
	}
	if err != nil {
		return brokenArchive("database", s.Profile, err)
	}
	return ok("database", "sound, with %d messages in %d chats", totals.Messages, totals.Chats)
}

// appState checks WhatsApp's app state, which carries saved names, labels and the chats' settings.
func appState(ctx context.Context, s Subject) Check {
	const name = "app state"
	damaged, err := archive.Query(ctx, s.Archive, archive.Unrestricted, (*archive.Reader).StateDamaged)
	switch {
	case err != nil:
		return brokenArchive(name, s.Profile, err)
	case damaged:
		return Check{name, Warn, "it fails its integrity check, and the phone has not yet sent a good copy", domain.StateDamagedAdvice}
	}
	return ok(name, "no integrity check has failed")
}

// restoreReportedFor is how long after a restore it is still reported.
const restoreReportedFor = 14 * 24 * time.Hour

// backupOrRestore reports a profile that is a backup, or was recently found to be a restored copy.
func backupOrRestore(ctx context.Context, s Subject) []Check {
	if s.Profile.IsBackup() {
		return []Check{ok("backup", "this is a backup: retention and schedules wait until it is linked or restored")}
	}
	restore, err := archive.Query(ctx, s.Archive, archive.Unrestricted, (*archive.Reader).LastRestore)
	if err != nil {
		return []Check{brokenArchive("copy", s.Profile, err)}
	}
	if time.Since(restore.NoticedAt) > restoreReportedFor {
		return nil
	}
	detail := fmt.Sprintf("on %s the profile or its archive was found to be an older copy, restored or moved from another disk; actions that were open will not be sent",
		restore.NoticedAt.Local().Format(time.RFC3339))
	if !restore.SyncedAt.IsZero() {
		detail += fmt.Sprintf(", and the time since %s became a gap", restore.SyncedAt.Local().Format(time.RFC3339))
	}
	fix := "Exports ask the phone for what is missing. The settings may be looser than you last left them: see `wamcp config get`."
	if _, err := os.Stat(s.Profile.Access()); err == nil {
		fix += " Access that you had revoked may be back: see `wamcp access list`."
	}
	fix += " If messages cannot be decrypted, the keys are old too: run `wamcp auth --reset`."
	return []Check{{"copy", Warn, detail, fix}}
}

// disappearing looks for messages that were sent to disappear, and that no timer will remove.
func disappearing(ctx context.Context, s Subject) Check {
	const name = "disappearing"
	const fix = `To remove them, ask the assistant to purge the old disappearing messages, or run ` +
		"`wamcp call whatsapp_send_message '{\"kind\": \"purge_local\", \"disappearing\": true}'`" + `, which shows what would go and how to confirm.`
	rules, err := s.Gate.Policy(ctx)
	if err != nil {
		return broken(name, err, "")
	}
	untimed, err := archive.Query(ctx, s.Archive, archive.Unrestricted, (*archive.Reader).CountUntimed)
	switch {
	case err != nil:
		return brokenArchive(name, s.Profile, err)
	case rules.KeepDeleted:
		return ok(name, "keep_deleted is on, so disappearing messages stay")
	case untimed > 0:
		return Check{name, Warn, fmt.Sprintf("%d disappearing messages were stored without their timers, and stay", untimed), fix}
	}
	return ok(name, "disappearing messages go when their timers end")
}
