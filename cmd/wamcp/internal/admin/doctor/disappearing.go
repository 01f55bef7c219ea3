package doctor

import (
	"context"
	"fmt"

	"wamcp/domain/store/archive"
)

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
