package exports

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
)

const jobKind jobs.Kind = "export"

// Service starts exports as jobs and reports on them.
type Service struct {
	cfg  Config
	jobs *jobs.Runner
}

// NewService teaches runner to export.
func NewService(cfg Config, runner *jobs.Runner) *Service {
	s := &Service{cfg: cfg, jobs: runner}
	runner.Handle(jobKind, func(ctx context.Context, encoded json.RawMessage, report func(jobs.Progress)) (any, error) {
		t := task{cfg: cfg, report: report}
		if err := json.Unmarshal(encoded, &t.Request); err != nil {
			return nil, err
		}
		if err := s.sweep(); err != nil {
			cfg.Log.Warn("what a killed export left was not removed", "error", err)
		}
		return t.run(ctx)
	})
	runner.AllowRepeat(jobKind, func(encoded json.RawMessage, due time.Time) (json.RawMessage, error) {
		var request Request
		if err := json.Unmarshal(encoded, &request); err != nil {
			return nil, err
		}
		if err := s.renew(&request, due); err != nil {
			return nil, err
		}
		return json.Marshal(request)
	})
	return s
}

// renew makes request that of a new export, with its period read as of a moment.
func (s *Service) renew(request *Request, now time.Time) (err error) {
	request.ExportID = domain.NewID[domain.ExportID]()
	request.Period, err = s.period(request.PeriodText, now)
	return err
}

// period reads a period as of a moment, in the owner's present zone.
func (s *Service) period(text string, now time.Time) (domain.Period, error) {
	rules, err := s.cfg.Gate.Policy(context.Background())
	if err != nil {
		return domain.Period{}, err
	}
	return rules.Period(text, now)
}

// Start exports the chat that a selector means, over request's PeriodText. Zero bounds get their defaults.
func (s *Service) Start(ctx context.Context, selector string, request Request) (domain.JobID, error) {
	if err := request.complete(); err != nil {
		return "", err
	}
	if err := s.renew(&request, s.cfg.Now()); err != nil {
		return "", err
	}
	err := s.cfg.History.Read(ctx, func(r *archive.Reader, _ history.Moment) error {
		chat, err := r.Chat(selector)
		request.Chat = chat.ID
		return err
	})
	if err != nil {
		return "", err
	}
	return s.jobs.Start(jobKind, request)
}

// Repeat starts an export again or, given a date-time or an interval, schedules that as a client's.
func (s *Service) Repeat(id domain.JobID, at string, every jobs.Interval, client string) (domain.JobID, error) {
	if at == "" && every == jobs.Once {
		return s.jobs.Repeat(id, s.cfg.Now())
	}
	_, when, err := s.Foresee(id, at, every)
	if err != nil {
		return "", err
	}
	return s.jobs.Plan(id, when, client)
}

// sweep removes the drafts of exports that will never be resumed.
func (s *Service) sweep() error {
	root := s.cfg.Profile.Exports()
	entries, err := os.ReadDir(root) // before the jobs, since a job exists before its draft
	if err != nil {
		return err
	}
	open, err := s.jobs.Unfinished()
	for _, entry := range entries {
		id, isDraft := strings.CutPrefix(entry.Name(), draftPrefix)
		if err == nil && isDraft && !slices.ContainsFunc(open, makes(domain.ExportID(id))) {
			err = os.RemoveAll(filepath.Join(root, entry.Name()))
		}
	}
	return err
}

// makes tells the job of an export from the others.
func makes(id domain.ExportID) func(jobs.Job) bool {
	return func(job jobs.Job) bool {
		var request Request
		return job.Kind == jobKind && job.Schedule == nil && json.Unmarshal(job.Request, &request) == nil && request.ExportID == id
	}
}
