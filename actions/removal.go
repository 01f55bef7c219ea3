package actions

import (
	"context"
	"errors"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// freezeRemoval freezes the set of messages that the action takes out of the archive, and counts them in the preview.
// Whatever arrives after the preview stays.
func (p *plan) freezeRemoval(set archive.Pruning) (err error) {
	if len(set.Refs) > 0 {
		p.describe("Leaving the local archive: %d message(s), %d with a file, from %s to %s",
			len(set.Refs), set.Files, p.formatTime(set.Oldest), p.formatTime(set.Newest))
	}
	p.record.warnIf(p.kind.local,
		"This cannot be undone. Backups, and copies of exports that were saved outside the profile, keep what they hold.")
	p.record.warnIf(!p.kind.local, "This cannot be undone. Exports already made keep what they hold.")
	p.record.Removes, err = p.freezeJSON(set.Refs)
	return err
}

// removeAllMessages empties the bound chat. The phone loses the messages up to the newest one that the archive has.
func (p *plan) removeAllMessages() error {
	set, err := query(p, func(r *archive.Reader) (archive.Pruning, error) { return r.Pruning(archive.Filter{Chat: p.to.ID}) })
	if err != nil {
		return err
	}
	if set.Last.ID == "" {
		return invalid("the archive holds no message of that chat that WhatsApp knows, so nothing shows how far to go").
			WithHint("Use the phone. Kind purge_local removes imported messages from the archive.")
	}
	set.Last.Time = set.Newest // notices and calls may follow it
	p.out.Targets = []domain.Target{set.Last}
	p.describe("The phone also loses older ones that the archive may lack, and starred ones")
	return p.freezeRemoval(set)
}

// applyDeletion takes out of the archive the messages that WhatsApp has agreed to delete, all of them or none,
// and then their files and the ledger's copies. It does nothing for an action that deletes nothing.
func (l *Ledger) applyDeletion(ctx context.Context, r *record, refs []int64) error {
	if r.Removes != nil {
		if err := l.cfg.Archive.Prune(ctx, r.ID, refs); err != nil {
			return err
		}
	} else if r.Message.Act != domain.ActRevoke {
		return nil
	}
	if err := errors.Join(l.cfg.Archive.SweepFiles(ctx, l.cfg.Profile.RemoveMedia), l.ClearLost(ctx)); err != nil {
		r.warnIf(true, "The messages' files and previews could not be removed yet: %s", domain.AsError(err).Message)
	}
	return nil
}
