package exports

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/locks"
	"wamcp/domain/store/profile"
)

// Purged is what a purge removes from the archive.
type Purged struct {
	// Refs identify the messages, as in [archive.Pruning].
	Refs []int64
	// Chats are removed whole. Their exports count even if the archive no longer has the exported messages.
	Chats []domain.ChatID
	// People are the IDs of a person who is erased.
	People []domain.PersonID
}

// Holder is an export that holds or quotes a purged message, or names an erased person.
type Holder struct {
	ID    domain.ExportID
	JobID domain.JobID
	// Running is set until the export has been written. Files is empty until then, and if the export has a chat that may not be read.
	Running bool
	Files   []File
}

// Holders lists the exports with a readable chat that a purge affects, newest first.
// unknown are the export folders that have no readable job, so that nothing tells what they hold.
func (s *Service) Holders(ctx context.Context, purged Purged) (holders []Holder, unknown []string, err error) {
	all, err := s.All()
	if err != nil {
		return nil, nil, err
	}
	if unknown, err = s.foldersWithout(all); err != nil {
		return nil, nil, err
	}
	all = slices.DeleteFunc(all, func(job job) bool { return job.Schedule != nil || job.Status != jobs.Running && job.Result == nil })
	if len(all) == 0 {
		return nil, unknown, nil
	}
	err = s.cfg.Gate.Read(ctx, func(r *archive.Reader) error {
		search := holderSearch{Purged: purged, profile: s.cfg.Profile, reader: r, messages: r.MessageSet(purged.Refs), replies: map[domain.MessageID]bool{}, examined: map[domain.ChatID]bool{}}
		for _, job := range all {
			holder, holds, err := search.examine(job)
			if err != nil {
				return err
			}
			if holds {
				holders = append(holders, holder)
			}
		}
		return nil
	})
	return holders, unknown, err
}

func (s *Service) foldersWithout(all []job) (ids []string, err error) {
	entries, err := os.ReadDir(s.cfg.Profile.Exports())
	known := map[domain.ExportID]bool{}
	for _, job := range all {
		known[job.Request.ExportID] = true
	}
	for _, entry := range entries {
		if id := domain.ExportID(entry.Name()); domain.IsID(id) && !known[id] {
			ids = append(ids, entry.Name())
		}
	}
	return ids, err
}

// pauseLock is held while no export may begin to read the archive.
func pauseLock(p profile.Profile) string { return filepath.Join(p.Jobs(), "purge.lock") }

// Paused runs work while no new export begins, in any process. Running exports continue.
func (s *Service) Paused(ctx context.Context, work func() error) error {
	return locks.Hold(ctx, pauseLock(s.cfg.Profile), work)
}

// awaitPurge returns once [Service.Paused] lets exports begin.
func (t *task) awaitPurge(ctx context.Context) error {
	err := locks.Hold(ctx, pauseLock(t.cfg.Profile), func() error { return nil })
	if errors.Is(context.Cause(ctx), jobs.ErrCancelled) { // a cancelled export still writes what the archive has
		return locks.Hold(context.WithoutCancel(ctx), pauseLock(t.cfg.Profile), func() error { return nil })
	}
	return err
}

// Remove deletes finished exports and marks their jobs as removed. It is safe to repeat.
func (s *Service) Remove(ids []domain.ExportID) error {
	if err := s.eraseSharedWords(ids); err != nil { // first, while the exports' own jobs still have them
		return err
	}
	for _, id := range ids {
		if err := domain.CheckID(id); err != nil {
			return err
		}
		job, err := s.runner.Making(id)
		if job.ID != "" {
			err = errors.Join(s.EditRequest(job.ID, (*Request).eraseWords), s.runner.RemoveResult(job.ID))
		}
		if err != nil {
			return err
		}
		if err := s.removeFiles(id); err != nil {
			return err
		}
	}
	return s.sweep()
}

func (s *Service) removeFiles(id domain.ExportID) error {
	return errors.Join(os.RemoveAll(filepath.Join(s.cfg.Profile.Exports(), string(id))), removeLists(s.cfg.Profile, id))
}
