package actions

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/locks"
	"wamcp/domain/store/sqlite"
	"wamcp/exports"
)

// purgeBatch is how many messages a purge removes in one transaction.
const purgeBatch = 10_000

// purgeScope is what a purge removes besides its frozen list of messages.
type purgeScope struct {
	// Chat, Period, Query and ByOthers are its filter, for the drafts in the ledger that never became messages.
	Chat     domain.ChatID `json:"chat,omitempty"`
	Period   domain.Period `json:"period,omitzero"`
	Query    string        `json:"query,omitempty"`
	ByOthers bool          `json:"by_others,omitempty"`
	// Whole are the chats that lose all their messages.
	Whole  []domain.ChatID    `json:"whole,omitempty"`
	Person *archive.Footprint `json:"person,omitempty"`
	// Exports are those that the preview named. No other is ever deleted.
	Exports []domain.ExportID `json:"exports,omitempty"`
}

func (s purgeScope) purged(refs []int64) exports.Purged {
	purged := exports.Purged{Refs: refs, Chats: s.Whole}
	if s.Person != nil {
		purged.People = s.Person.IDs
	}
	return purged
}

// purgeOrder is a confirmed purge. It is on disk from before the first removal until after the last,
// so that another process can finish what a killed one began. Every step can be repeated.
type purgeOrder struct {
	Version int             `json:"version"`
	Action  domain.ActionID `json:"action"`
	purgeScope
	Refs []int64 `json:"refs"`
	// Searched is read_allow at the preview, and Previewed is the time of the preview.
	Searched  []domain.ChatID `json:"searched,omitempty"`
	Previewed time.Time       `json:"previewed"`
	// Documents are the hashes of the exports' files, of which a pending action may hold a copy.
	Documents []string `json:"documents,omitempty"`
}

// isPurgeDone reports whether an action has no purge under way.
func (l *Ledger) isPurgeDone(id domain.ActionID) bool {
	_, err := os.Stat(l.purges.Path(id, recordFile))
	return errors.Is(err, fs.ErrNotExist)
}

func (l *Ledger) stagePurge(ctx context.Context, r *record, s *staged) error {
	_, err := l.checkExports(ctx, r, s.removal)
	return err
}

// checkExports refuses a purge that would leave its messages in an export. It returns the exports that hold them.
func (l *Ledger) checkExports(ctx context.Context, r *record, refs []int64) ([]exports.Holder, error) {
	holders, _, err := l.cfg.Exports.Holders(ctx, r.Purge.purged(refs))
	if err != nil {
		return nil, err
	}
	for _, holder := range holders {
		if !slices.Contains(r.Purge.Exports, holder.ID) {
			return nil, errChanged("the export %s also holds these messages", holder.ID)
		}
	}
	for _, holder := range holders {
		if holder.Running {
			return nil, domain.Errorf(domain.Busy, "the export %s holds these messages, and is still running", holder.ID).
				WithHint("Nothing was removed.").WithRemedy(AwaitExport, string(holder.JobID))
		}
	}
	return holders, nil
}

// purge carries out a claimed purge_local.
func (l *Ledger) purge(ctx context.Context, r *record, ready staged) domain.Dispatch {
	order := purgeOrder{Version: recordVersion, Action: r.ID, purgeScope: r.Purge, Refs: ready.removal, Searched: r.Searched, Previewed: r.CreatedAt}
	err := l.cfg.Exports.Paused(ctx, func() error {
		holders, err := l.checkExports(ctx, r, order.Refs) // again, now that no other can begin
		if err != nil {
			return err
		}
		for _, holder := range holders {
			for _, file := range holder.Files {
				order.Documents = append(order.Documents, file.SHA256)
			}
		}
		if err := os.MkdirAll(l.purges.Folder, 0o700); err != nil {
			return err
		}
		if err := l.purges.Put(r.ID, &order); err != nil {
			return err
		}
		return l.runPurge(ctx, order)
	})
	switch {
	case err == nil:
		return domain.Dispatch{Verdict: domain.Acknowledged}
	case !l.isPurgeDone(r.ID):
		return domain.Dispatch{Verdict: domain.InDoubt, Reason: "the purge is not finished, and a running server goes on with it: " + domain.AsError(err).Message}
	}
	return domain.Dispatch{Verdict: domain.NotSent, Reason: "nothing was removed: " + domain.AsError(err).Message}
}

// FinishPurges carries out the purges that were confirmed and then interrupted.
func (l *Ledger) FinishPurges(ctx context.Context) error {
	ids, err := l.purges.IDs(recordFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, id := range ids {
		err = errors.Join(err, l.finishPurge(ctx, id))
	}
	return err
}

func (l *Ledger) finishPurge(ctx context.Context, id domain.ActionID) error {
	if alive, err := locks.IsHeld(l.path(id, lockFile)); alive || err != nil {
		return err
	}
	os.Remove(l.path(id, lockFile)) // IsHeld creates it if it was missing
	return l.cfg.Exports.Paused(ctx, func() error {
		order, err := l.purges.Get(id)
		switch {
		case errors.Is(err, fs.ErrNotExist): // another process came first
			return nil
		case err != nil:
			return err
		}
		return l.runPurge(ctx, *order)
	})
}

func (l *Ledger) runPurge(ctx context.Context, order purgeOrder) error {
	return runSteps(
		func() error { return l.cfg.Exports.Remove(order.Exports) },
		func() error { return l.pruneInBatches(ctx, order) },
		func() error { return l.ClearLost(ctx) },
		func() error { return l.clearPurged(ctx, order) },
		func() error { return l.erasePerson(ctx, order) },
		func() error { return l.cfg.Archive.SweepFiles(ctx, l.cfg.Profile.RemoveMedia) },
		func() error { return os.Remove(l.purges.Path(order.Action, recordFile)) },
	)
}

// pruneInBatches gives each batch after the first a name of its own, because the archive keeps one gap for each name and chat.
func (l *Ledger) pruneInBatches(ctx context.Context, order purgeOrder) error {
	name := order.Action
	refs := order.Refs
	for n := 1; ; n++ {
		size := min(len(refs), purgeBatch)
		if err := l.cfg.Archive.Prune(ctx, name, append([]int64{}, refs[:size]...)); err != nil {
			return err
		}
		refs = refs[size:]
		if len(refs) == 0 {
			return nil
		}
		name = domain.ActionID(fmt.Sprintf("%s/%d", order.Action, n))
		time.Sleep(sqlite.WritersTurn)
	}
}

// erasePerson empties the key store first, from which a connection would give the names back to the archive.
func (l *Ledger) erasePerson(ctx context.Context, order purgeOrder) error {
	person := order.Person
	if person == nil {
		return nil
	}
	return runSteps(
		func() error { return l.cfg.Connection.ForgetNames(ctx, person.Addresses) },
		func() error { return l.cfg.Archive.ErasePerson(ctx, *person, order.Previewed, order.Searched) },
		func() error { return l.clearJobs(*person) },
	)
}
