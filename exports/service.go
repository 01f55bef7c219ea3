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
	"wamcp/domain/account"
	"wamcp/domain/jobs"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
	"wamcp/media"
)

const jobKind jobs.Kind = "export"

// Service starts exports as jobs and reports on them.
type Service struct {
	account *account.Account
	jobs    *jobs.Runner
}

// NewService teaches runner to export.
func NewService(a *account.Account, runner *jobs.Runner, library *media.Library) *Service {
	s := &Service{account: a, jobs: runner}
	runner.Handle(jobKind, func(ctx context.Context, encoded json.RawMessage, report func(jobs.Progress)) (any, error) {
		t := task{account: a, library: library, report: report}
		if err := json.Unmarshal(encoded, &t.Request); err != nil {
			return nil, err
		}
		if err := s.sweep(); err != nil {
			a.Log.Warn("what a killed export left was not removed", "error", err)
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
	request.Period, err = s.account.Period(request.PeriodText, now)
	return err
}

// Start exports the chat that a selector means, over request's PeriodText. Zero bounds get their defaults.
func (s *Service) Start(ctx context.Context, selector string, request Request) (domain.JobID, error) {
	if err := request.complete(); err != nil {
		return "", err
	}
	if err := s.renew(&request, s.account.Now()); err != nil {
		return "", err
	}
	err := s.account.History.Read(ctx, func(r *archive.Reader, _ history.Moment) error {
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
		return s.jobs.Repeat(id, s.account.Now())
	}
	_, when, err := s.Foresee(id, at, every)
	if err != nil {
		return "", err
	}
	return s.jobs.Plan(id, when, client)
}

// sweep removes the drafts of exports that will never be resumed.
func (s *Service) sweep() error {
	root := s.account.Profile.Exports()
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
