package exports

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
	"wamcp/media"
)

// JobKind is the kind of the job that makes an export.
const JobKind jobs.Kind = "export"

type job = jobs.Typed[Request, Result]

// Config is what a Service uses.
type Config struct {
	Profile profile.Profile
	Gate    archive.Gate
	History History
	Media   Media
	Now     func() time.Time
	Log     *slog.Logger
	// Offline keeps a hash from going to a timestamp authority on another machine.
	Offline bool
}

// History reads the archive once it has caught up, and asks the phone for older messages.
type History interface {
	Read(ctx context.Context, read func(*archive.Reader, history.Moment) error) error
	ReadAfterSync(ctx context.Context, read func(*archive.Reader, history.Moment) error) error
	Backfill(ctx context.Context, request history.Request) (domain.StopReason, error)
	BackfillAll(ctx context.Context, period domain.Period, enough int, report func(jobs.Progress)) (map[domain.ChatID]domain.StopReason, error)
}

// Media gets attachments and their transcripts.
type Media interface {
	Get(ctx context.Context, id domain.MessageID) (media.File, error)
	Transcribe(ctx context.Context, ids []domain.MessageID, progress func(done int)) ([]media.Skipped, error)
}

// Service starts exports as jobs and reports on them.
type Service struct {
	*jobs.Queue[Request, Result, Report]
	cfg    Config
	runner *jobs.Runner
	keys   keys
}

// NewService registers exports with runner.
func NewService(cfg Config, runner *jobs.Runner) *Service {
	s := &Service{cfg: cfg, runner: runner}
	s.Queue = jobs.Register(runner, jobs.Definition[Request, Result, Report]{
		Kind: JobKind, Work: s.work, Forget: s.keys.forget, Authorize: s.authorize, Describe: s.describe, ListInFull: true, Renew: s.repeat,
	})
	return s
}

func (s *Service) work(ctx context.Context, request Request, report func(jobs.Progress)) (Result, error) {
	if err := s.sweep(); err != nil {
		s.cfg.Log.Warn("what a killed export left was not removed", "error", err)
	}
	t := task{Request: request, cfg: s.cfg, report: report, signing: s.keys.of(request)}
	return t.run(ctx)
}

// authorize refuses an export with a chat that may no longer be read.
func (s *Service) authorize(ctx context.Context, job job) error {
	return s.cfg.Gate.Read(ctx, func(r *archive.Reader) error {
		chats, err := chatsHeld(s.cfg.Profile, job.Request)
		for _, id := range chats {
			_, err := r.Chat(string(id))
			isOneOfMany := job.Request.AllChats && domain.HasCode(err, domain.NotFound)
			if err != nil && !isOneOfMany {
				return err
			}
		}
		return err
	})
}

// renew returns the request of a new export, with its period read as of a moment.
func (s *Service) renew(ctx context.Context, request Request, due time.Time) (Request, error) {
	rules, err := s.cfg.Gate.Policy(ctx)
	if err != nil {
		return Request{}, err
	}
	request.ExportID = domain.NewID[domain.ExportID]()
	request.Period, err = rules.Period(request.PeriodText, due)
	return request, err
}

// repeat returns the request of a repetition. Nobody is there to name it, or to give the key that signs it.
func (s *Service) repeat(ctx context.Context, request Request, due time.Time) (Request, error) {
	if request.WordsErased {
		return Request{}, domain.Errorf(domain.InvalidRequest, "a purge has erased the words that this export selected or redacted").
			WithHint("Make a new export.")
	}
	request.Name, request.Sign = "", false
	return s.renew(ctx, request, due)
}

// Start exports what selectors name, over request's PeriodText. Zero bounds get their defaults.
func (s *Service) Start(ctx context.Context, selectors Selectors, request Request) (domain.JobID, error) {
	request, err := s.resolve(ctx, selectors, request)
	if err != nil {
		return "", err
	}
	return s.Submit(ctx, request)
}

// StartOnce is [Service.Start], unless the same export is running. It then returns that one's job.
func (s *Service) StartOnce(ctx context.Context, selectors Selectors, request Request) (id domain.JobID, wasRunning bool, err error) {
	if request, err = s.resolve(ctx, selectors, request); err != nil {
		return "", false, err
	}
	id, err = s.Join(ctx, request, func(open job) bool {
		wasRunning = open.Status == jobs.Running && open.Request.isSameAs(request)
		return wasRunning
	})
	return id, wasRunning, err
}

// sweep removes the drafts of exports that will never be resumed.
func (s *Service) sweep() error {
	root := s.cfg.Profile.Exports()
	entries, err := os.ReadDir(root) // before the jobs, since a job exists before its draft
	if err != nil {
		return err
	}
	open, err := s.runner.Unfinished()
	for _, entry := range entries {
		id, isDraft := strings.CutPrefix(entry.Name(), draftPrefix)
		makesIt := func(job jobs.Job) bool { return job.Export() == domain.ExportID(id) }
		if err == nil && isDraft && !slices.ContainsFunc(open, makesIt) {
			err = os.RemoveAll(filepath.Join(root, entry.Name()))
		}
	}
	return err
}
