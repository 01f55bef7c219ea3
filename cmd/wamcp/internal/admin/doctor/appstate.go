package doctor

import (
	"context"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// appState checks the logs that bring saved names, labels and the chats' settings.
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
