package exports

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"wamcp/domain"
	"wamcp/domain/account"
	"wamcp/domain/archive"
	"wamcp/domain/history"
	"wamcp/domain/jobs"
)

const (
	jobKind jobs.Kind = "export"

	defaultSeconds = 300
)

// Service starts exports as jobs and reports on them.
type Service struct {
	account *account.Account
	jobs    *jobs.Runner
}

// NewService teaches runner to export.
func NewService(a *account.Account, runner *jobs.Runner) *Service {
	runner.Handle(jobKind, func(ctx context.Context, encoded json.RawMessage, report func(jobs.Progress)) (any, error) {
		var request Request
		if err := json.Unmarshal(encoded, &request); err != nil {
			return nil, err
		}
		return export(ctx, a, request, report)
	})
	return &Service{account: a, jobs: runner}
}

// Start exports the chat that a selector means, over request's PeriodText. Zero bounds get their defaults.
func (s *Service) Start(ctx context.Context, selector string, request Request) (domain.JobID, error) {
	var err error
	if request.Format, err = ChooseFormat(string(request.Format), ""); err != nil {
		return "", err
	}
	format := writers[request.Format]
	if request.MaxMessages > format.most {
		return "", domain.Errorf(domain.TooLarge, "a %s export holds at most %d messages", request.Format, format.most).
			WithHint("Lower max_messages, or export period by period.")
	}
	request.MaxMessages, request.MaxSeconds = cmp.Or(request.MaxMessages, format.usual), cmp.Or(request.MaxSeconds, defaultSeconds)
	if request.Period, err = s.account.Period(request.PeriodText, s.account.Now()); err != nil {
		return "", err
	}
	err = history.Read(ctx, s.account, func(r *archive.Reader, _ history.Moment) error {
		chat, err := r.Chat(selector)
		request.Chat = chat.ID
		return err
	})
	if err != nil {
		return "", err
	}
	return s.jobs.Start(jobKind, request)
}

// Repeat starts an export again, with its period read as of now.
func (s *Service) Repeat(ctx context.Context, id domain.JobID) (domain.JobID, error) {
	job, err := s.jobs.Peek(id)
	if err != nil {
		return "", err
	}
	var request Request
	if err := json.Unmarshal(job.Request, &request); err != nil {
		return "", err
	}
	return s.Start(ctx, string(request.Chat), request)
}

// Report is an export's job as results show it.
type Report struct {
	JobID     domain.JobID   `json:"job_id"`
	Status    jobs.Status    `json:"status"`
	CreatedAt time.Time      `json:"created_at,omitzero"`
	Chat      domain.Chat    `json:"chat,omitzero"`
	Period    domain.Period  `json:"period"`
	Format    Format         `json:"format,omitempty"`
	Progress  *jobs.Progress `json:"progress,omitempty"`
	*Result
	// Failure says why a job failed.
	Failure *domain.Error `json:"failure,omitempty"`
	Hint    string        `json:"hint,omitempty"`
	// Started is CreatedAt in full precision, for ordering.
	Started time.Time `json:"-"`
}

// describe reports on a job, unless its chat may no longer be read.
func (s *Service) describe(ctx context.Context, job jobs.Job) (Report, error) {
	report := Report{JobID: job.ID, Status: job.Status, Progress: job.Progress, Failure: job.Error, Started: job.CreatedAt}
	if job.Request == nil {
		return report, nil
	}
	var request Request
	if err := json.Unmarshal(job.Request, &request); err != nil {
		return report, err
	}
	if job.Result != nil {
		if err := json.Unmarshal(job.Result, &report.Result); err != nil {
			return report, err
		}
	}
	switch {
	case job.Status == jobs.Running:
		report.Hint = "The export goes on. Call whatsapp_jobs with op wait and this job_id."
	case report.Result != nil && !report.Coverage.Complete:
		report.Hint = "This export is partial. Tell the user so, with coverage.stop_reason and any gaps."
	}
	err := s.account.Read(ctx, func(r *archive.Reader) (err error) {
		report.CreatedAt, report.Period, report.Format = job.CreatedAt.Truncate(time.Second).In(r.Zone()), inZone(request.Period, r.Zone()), request.Format
		report.Chat, err = r.Chat(string(request.Chat))
		return err
	})
	return report, err
}

// Wait reports on an export once it has ended, or as it is after patience. watch sees its progress meanwhile.
func (s *Service) Wait(ctx context.Context, id domain.JobID, patience time.Duration, watch func(jobs.Progress)) (Report, error) {
	var last jobs.Progress
	job, err := s.jobs.Wait(ctx, id, patience, func(job jobs.Job) {
		if now := job.Progress; now != nil && (now.Stage != last.Stage || now.Messages != last.Messages) {
			last = *now
			watch(last)
		}
	})
	if err != nil {
		return Report{}, err
	}
	return s.describe(ctx, job)
}

// List reports on every export whose chat may be read, newest first.
func (s *Service) List(ctx context.Context) (reports []Report, err error) {
	all, err := s.jobs.List()
	for _, job := range all {
		report, err := s.describe(ctx, job)
		if err == nil {
			reports = append(reports, report)
		} else if !domain.HasCode(err, domain.Forbidden) {
			return nil, err
		}
	}
	return reports, err
}
