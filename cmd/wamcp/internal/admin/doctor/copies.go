package doctor

import (
	"context"
	"fmt"
	"os"
	"time"

	"wamcp/domain/store/archive"
)

// restoreNews is for how long a restore is reported.
const restoreNews = 14 * 24 * time.Hour

// copies says that the profile is a backup, or was lately found to be a copy, and what follows from that.
func copies(ctx context.Context, s Subject) []Check {
	if s.Profile.IsBackup() {
		return []Check{ok("backup", "this is a backup: retention and schedules wait until it is linked or restored")}
	}
	restore, err := archive.Query(ctx, s.Archive, archive.Unrestricted, (*archive.Reader).LastRestore)
	if err != nil {
		return []Check{brokenArchive("copy", s.Profile, err)}
	}
	if time.Since(restore.NoticedAt) > restoreNews {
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
