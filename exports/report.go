package exports

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/store/archive"
)

// Report is an export's job as results show it.
type Report struct {
	JobID     domain.JobID   `json:"job_id"`
	Status    jobs.Status    `json:"status"`
	CreatedAt time.Time      `json:"created_at,omitzero"`
	Chat      domain.Chat    `json:"chat,omitzero"`
	Period    domain.Period  `json:"period"`
	Format    Format         `json:"format,omitempty"`
	Progress  *jobs.Progress `json:"progress,omitempty"`
	Schedule  *Schedule      `json:"schedule,omitempty"`
	*Result
	// Failure says why a job failed.
	Failure *domain.Error `json:"failure,omitempty"`
	domain.Advice
}

// Schedule is how a scheduled export stands.
type Schedule struct {
	Every jobs.Interval `json:"every,omitempty"`
	// NextAt is when the next export is due. The report's period is the one that it will have.
	NextAt        time.Time    `json:"next_at,omitzero"`
	Runs          int          `json:"runs"`
	Missed        int          `json:"missed,omitempty"`
	LastJobID     domain.JobID `json:"last_job_id,omitempty"`
	WorkerRunning bool         `json:"worker_running"`
}

// describe reports on a job, unless its chat may no longer be read.
func (s *Service) describe(ctx context.Context, job jobs.Job) (Report, error) {
	report := Report{JobID: job.ID, Status: job.Status, Progress: job.Progress, Failure: job.Error}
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
		folder(filepath.Join(s.cfg.Profile.Exports(), string(report.ExportID))).locate(report.Result)
	}
	if job.Schedule != nil {
		if err := s.describeSchedule(job, &request, &report); err != nil {
			return report, err
		}
	}
	report.Hint = report.advice()
	err := s.cfg.Gate.Read(ctx, func(r *archive.Reader) (err error) {
		report.CreatedAt, report.Period, report.Format = job.CreatedAt.Truncate(time.Second).In(r.Zone()), inZone(request.Period, r.Zone()), request.Format
		report.Chat, err = r.Chat(string(request.Chat))
		return err
	})
	return report, err
}

func (s *Service) describeSchedule(job jobs.Job, request *Request, report *Report) (err error) {
	plan := job.Schedule
	report.Schedule = &Schedule{Every: plan.Every, Runs: plan.Turn - plan.Missed, Missed: plan.Missed, LastJobID: plan.LastJob}
	if job.Status == jobs.Scheduled {
		report.Schedule.NextAt = plan.At(plan.Turn)
	}
	// A period that will not be readable then is a failure of that occurrence, not of this report.
	request.Period, _ = s.period(request.PeriodText, plan.At(plan.Turn))
	report.Schedule.WorkerRunning, err = s.jobs.HasWorker()
	return err
}

func (r Report) advice() string {
	var advice []string
	say := func(applies bool, text string) {
		if applies {
			advice = append(advice, text)
		}
	}
	say(r.Status == jobs.Running, "The export goes on. Call whatsapp_jobs with op wait and this job_id.")
	say(r.Status == jobs.Removed, removedAdvice)
	if s := r.Schedule; s != nil {
		say(r.Status == jobs.Scheduled && !s.WorkerRunning, "No process is there to run this now.")
		say(r.Status == jobs.Scheduled, "Tell the user that it runs only while this server or `wamcp sync` does, and otherwise late, when one next starts.")
		say(s.LastJobID != "", "The latest export is the job last_job_id.")
	}
	if r.Result != nil {
		say(!r.Coverage.Complete, "This export is partial. Tell the user so, with coverage.stop_reason and any gaps.")
		say(r.Originals != nil && r.Originals.Missing > 0, "Some attachments could not be had. Tell the user; the .missing.csv file says which and why.")
		say(r.Transcripts != nil && r.Transcripts.Skipped > 0, "Some audio was not transcribed. Tell the user; the document says which, and transcript_problems what to do.")
		say(len(r.MissingGlyphs) > 0, "The PDF shows missing_glyphs as boxes. Install a font that has them, such as Noto, and repeat the export.")
	}
	return strings.Join(advice, " ")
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

// Peek reports on a job, and leaves an interrupted one as it is.
func (s *Service) Peek(ctx context.Context, id domain.JobID) (Report, error) {
	job, err := s.jobs.Peek(id)
	if err != nil {
		return Report{}, err
	}
	return s.describe(ctx, job)
}

// Find reports on a finished export, unless its chat may no longer be read.
func (s *Service) Find(ctx context.Context, id domain.ExportID) (Report, error) {
	all, err := s.jobs.List()
	if err != nil {
		return Report{}, err
	}
	if i := slices.IndexFunc(all, makes(id)); i >= 0 && all[i].Result != nil {
		return s.describe(ctx, all[i])
	} else if i >= 0 && all[i].Status == jobs.Removed {
		return Report{}, errRemoved()
	}
	return Report{}, domain.Errorf(domain.NotFound, "no finished export has that ID").WithHint("List exports with whatsapp_jobs.")
}

// Listed reports on a job for a list, which shows it if it is an export whose chat exists and may be read.
func (s *Service) Listed(ctx context.Context, job jobs.Job) (report Report, shown bool, err error) {
	if job.Kind != jobKind && job.Kind != "" { // a record that cannot be read has no kind
		return report, false, nil
	}
	report, err = s.describe(ctx, job)
	if domain.HasCode(err, domain.Forbidden) || domain.HasCode(err, domain.NotFound) {
		return Report{}, false, nil
	}
	return report, err == nil, err
}
