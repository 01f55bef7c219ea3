package exports

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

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
	// Running is set until the export has been written. Files is empty until then.
	Running bool
	Files   []File
}

// Holders lists the exports of readable chats that a purge affects, newest first.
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
		search := holderSearch{Purged: purged, profile: s.cfg.Profile, reader: r, messages: r.MessageSet(purged.Refs), quoting: map[domain.ChatID]map[domain.MessageID]bool{}}
		for _, job := range all {
			holder, holds, err := search.examine(job)
			if err != nil && !domain.HasCode(err, domain.Forbidden) && !domain.HasCode(err, domain.NotFound) {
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

// holderSearch is the state of one call of [Service.Holders].
type holderSearch struct {
	Purged
	profile  profile.Profile
	reader   *archive.Reader
	messages archive.MessageSet
	// quoting holds, for each chat examined, its replies to the purged messages.
	quoting map[domain.ChatID]map[domain.MessageID]bool
}

func (s holderSearch) examine(job job) (holder Holder, holds bool, err error) {
	request := job.Request
	holder = Holder{ID: request.ExportID, JobID: job.ID, Running: job.Status == jobs.Running}
	result := job.Result
	if !holder.Running {
		written, err := os.Stat(filepath.Join(s.profile.Exports(), string(holder.ID)))
		if errors.Is(err, fs.ErrNotExist) { // its owner has deleted it
			return holder, false, nil
		}
		if err != nil {
			return holder, false, err
		}
		holder.Files = result.Files
		end := written.ModTime().Add(time.Second) // later than every message of the export
		if result.Coverage.Complete && !result.Coverage.To.IsZero() {
			end = result.Coverage.To // unlike the folder's date, this survives a copy
		}
		request.Period = endingBy(request.Period, end)
	}
	holds, err = s.holds(request, result, holder.Running)
	return holder, holds, err
}

func (s holderSearch) holds(request Request, result *Result, running bool) (bool, error) {
	chat, err := s.reader.Chat(string(request.Chat))
	if err != nil {
		return false, err
	}
	if slices.Contains(s.Chats, chat.ID) {
		return true, nil
	}
	if s.quoting[chat.ID] == nil {
		if s.quoting[chat.ID], err = s.reader.Quoting(chat.ID, s.messages); err != nil {
			return false, err
		}
	}
	replies := s.quoting[chat.ID]
	matches := func(id string) bool {
		return s.messages.Has(domain.MessageID(id)) || replies[domain.MessageID(id)] || slices.Contains(s.People, domain.PersonID(id))
	}
	if !running {
		if found, known, err := listedAny(s.profile, request.ExportID, matches); known || err != nil {
			return found, err
		}
	}
	// Earlier releases named every member of a group.
	if len(s.People) > 0 && s.reader.WasMember(s.People[0], chat.ID) {
		return true, nil
	}
	if !running {
		if result.MessageCount == 0 {
			return false, nil
		}
		if request.Period, err = periodHeld(s.reader, request, result); err != nil {
			return false, err
		}
	}
	return wouldListAny(s.reader, request, matches)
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
	for _, id := range ids {
		if err := domain.CheckID(id); err != nil {
			return err
		}
		job, err := s.runner.Making(id)
		if job.ID != "" {
			err = s.runner.RemoveResult(job.ID)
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
	return errors.Join(os.RemoveAll(filepath.Join(s.cfg.Profile.Exports(), string(id))), os.RemoveAll(contentsPath(s.cfg.Profile, id)))
}
