// Package importer brings the phone's "Export chat" files into the archive.
//
// An export has no message IDs, so what is new is decided by comparing content with what is stored.
// All that can refuse a file happens before the first write, and since a second run finds the messages
// of the first, an interrupted import is resumed by running it again.
package importer

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"wamcp/domain"
	"wamcp/domain/dedup"
	"wamcp/domain/service/importer/chatfile"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/locks"
	"wamcp/domain/store/profile"
	"wamcp/media"
)

// Archive is the writes that an import makes.
type Archive interface {
	Import(plan archive.ImportPlan) *archive.Import
	PlanMoves(ctx context.Context, chat dedup.Party, sha256 string, moves []archive.Move) error
	FinishMoves(ctx context.Context, keep archive.WriteOptions) error
	SweepFiles(ctx context.Context, remove func(sha256 []byte) error) error
}

// Service imports into one profile.
type Service struct {
	Profile profile.Profile
	Archive Archive
	Gate    archive.Gate
	Now     func() time.Time
}

// Request says what to import.
type Request struct {
	Path string
	// Name names a chat that exists only as files.
	Name string
	// Me is the owner's name in the file.
	Me string
	// Senders has, by a name in the file, the selector of the person who went by it. It overrules what the name suggests.
	Senders map[string]string
	// ZoneStated is set if the time zone was given for this file, and so corrects an earlier import of it.
	ZoneStated bool
	// Into is the selector of a chat to add to.
	Into      string
	DateOrder chatfile.DateOrder
	// Progress, if set, is told how many of the file's entries a stage has been through.
	Progress func(stage Stage, done, total int)

	// from, title and maxUnpacked are set for a file that came as a message: who sent it, under what name, and the room for it.
	from        domain.PersonID
	title       string
	maxUnpacked int64
}

// Stage is one pass over the file.
type Stage string

// The stages, in order. Reading is skipped where there is no attachment and no chat to recognise,
// and Comparing where the chat has nothing in the file's span.
const (
	Reading   Stage = "Reading"
	Comparing Stage = "Comparing"
	Storing   Stage = "Storing"
)

// job is one import.
type job struct {
	Request
	*Service
	view archive.View
	keep archive.WriteOptions
	file *chatfile.File
	// span holds all the file's entries.
	span    archive.Span
	staging *media.Staging
	// attachments has the files found, by their names in the export.
	attachments map[string]media.StagedFile
	// destination is the zero value for a new chat.
	destination archive.Destination
	// newestTooOld is the time of the last entry that retention_days leaves out.
	newestTooOld time.Time
	result       Result
}

// Import adds what is new in an export to the archive. It needs no link and never connects.
func (s *Service) Import(ctx context.Context, request Request) (Result, error) {
	rules, err := s.Gate.Policy(ctx)
	if err != nil {
		return Result{}, err
	}
	j := &job{Request: request, Service: s, view: archive.ViewOf(rules), attachments: map[string]media.StagedFile{}}
	j.keep = archive.WriteOptions{KeepDeleted: rules.KeepDeleted, KeptFrom: rules.KeptFrom(s.Now())}
	options := chatfile.Options{DateOrder: j.DateOrder, Zone: j.view.Zone, Title: j.title, MaxUnpacked: j.maxUnpacked}
	if j.file, err = chatfile.Open(ctx, j.Path, options); err != nil {
		return Result{}, err
	}
	defer j.file.Close()
	if err := j.checkAge(); err != nil {
		return Result{}, err
	}
	if j.from != "" {
		// Whoever exported it is not the owner, and its name must not pass for that of one of the owner's chats.
		j.file.Owner = ""
		j.Name = cmp.Or(j.file.ChatName, j.fallbackName()) + j.view.Language.Pick(" (conversa recebida)", " (received chat)")
	}
	if j.Me, err = findSender("--me", j.Me, j.file.Senders); err != nil {
		return Result{}, err
	}
	j.span = j.spanOf(j.file.Earliest, j.file.Latest)
	// Two imports at once would each find the other's messages new.
	err = locks.Hold(ctx, filepath.Join(string(s.Profile), "import.lock"), func() error { return j.run(ctx) })
	return j.result, err
}

// spanOf runs from one entry through another, with the whole of its minute if the file gives no seconds.
func (j *job) spanOf(first, last time.Time) archive.Span {
	precision := time.Minute
	if j.file.HasSeconds {
		precision = time.Second
	}
	return archive.Span{Start: first.Unix(), Stop: last.Add(precision).Unix()}
}

func (j *job) run(ctx context.Context) (err error) {
	if j.staging, err = media.NewStaging(j.Profile); err != nil {
		return err
	}
	defer j.staging.Close()
	if err := j.Archive.FinishMoves(ctx, j.keep); err != nil {
		return err
	}
	if err := j.place(ctx); err != nil {
		return err
	}
	for err = archive.ErrChatChanged; errors.Is(err, archive.ErrChatChanged); {
		err = j.merge(ctx)
	}
	if err != nil {
		return err
	}
	if err := j.Archive.SweepFiles(ctx, j.Profile.RemoveMedia); err != nil {
		return err
	}
	return j.report(ctx)
}

// merge compares the file with the destination as it is now, and stores the difference.
func (j *job) merge(ctx context.Context) error {
	overlap, err := openOverlap(ctx)
	if err != nil {
		return err
	}
	defer overlap.close()
	plan := archive.ImportPlan{
		Name: j.chatName(), Group: j.file.Group, ReceivedFrom: j.from, Span: j.span, Keep: j.keep, Now: j.Now(),
	}
	var people *cast
	err = j.Gate.ReadUnrestricted(ctx, func(r *archive.Reader) (err error) {
		if j.destination.ID != "" {
			if j.destination, err = r.Destination(j.destination.ID); err != nil {
				return err
			}
			if err := j.compare(ctx, r, overlap); err != nil {
				return err
			}
		}
		plan.Chat, plan.Baseline = j.destination.Party, r.Baseline(j.destination.Party, j.span)
		plan.Newest = j.span.Stop >= j.destination.Extent.Stop
		people, err = j.recognise(r, overlap, plan.Newest)
		return err
	})
	if err != nil {
		return err
	}
	if err := overlap.pair(people); err != nil {
		return err
	}
	plan.Labels, plan.OwnerName, plan.OwnerGuessed = people.labels, people.ownerName, j.Me == ""
	return j.store(ctx, plan, overlap)
}

// each visits the file's entries, numbered from 1, as the archive takes them.
func (j *job) each(ctx context.Context, stage Stage, visit func(number int64, e *entry) error) error {
	const progressStep = 1024
	done := 0
	for read, err := range j.file.Entries() {
		if err != nil {
			return err
		}
		if done%progressStep == 0 || read.Attachment != "" {
			if j.progress(stage, done); ctx.Err() != nil {
				return ctx.Err()
			}
		}
		if done++; j.isTooOld(read.Time, stage) {
			continue
		}
		e, err := j.convert(ctx, read, stage)
		if err != nil {
			return err
		}
		if err := visit(int64(done), &e); err != nil {
			return err
		}
	}
	j.progress(stage, done)
	return nil
}

func (j *job) progress(stage Stage, done int) {
	if j.Progress != nil {
		j.Progress(stage, done, j.file.Count)
	}
}

func refuse(format string, args ...any) *domain.Error {
	return domain.Errorf(domain.InvalidRequest, format, args...)
}
