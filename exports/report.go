package exports

import (
	"bytes"
	"context"
	"path/filepath"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
)

// The remedies of a report.
const (
	KeepWorker domain.RemedyKind = "keep_worker"
	SeeLastJob domain.RemedyKind = "see_last_job"
	// ListExports and ListFiles follow a wrong export ID and a wrong file name.
	ListExports domain.RemedyKind = "list_exports"
	ListFiles   domain.RemedyKind = "list_export_files"
)

// Report is an export's job as it stands. Result is set once the export is written, and its paths are absolute.
type Report struct {
	Heading
	*Result
	Outcome
}

// Heading is what a report says before the export's files.
type Heading struct {
	JobID     domain.JobID   `json:"job_id"`
	Status    jobs.Status    `json:"status"`
	CreatedAt time.Time      `json:"created_at,omitzero"`
	Chat      domain.Chat    `json:"chat,omitzero"`
	AllChats  bool           `json:"all_chats,omitempty"`
	Period    domain.Period  `json:"period"`
	Format    Format         `json:"format,omitempty"`
	Progress  *jobs.Progress `json:"progress,omitempty"`
	Schedule  *Schedule      `json:"schedule,omitempty"`
	// Dossier has a dossier's chats, and ChatsHeld the IDs of the chats of any export. Chat is zero unless exactly one was named.
	Dossier   []domain.Chat   `json:"-"`
	ChatsHeld []domain.ChatID `json:"-"`
	// Request is what was asked for.
	Request Request `json:"-"`
	// PeriodText is the words that Period was read from.
	PeriodText string `json:"-"`
	// Deleted tells an export that the owner deleted from one that a purge removed.
	Deleted bool `json:"-"`
	// Resumed is set if the job was started again after its process died.
	Resumed bool `json:"-"`
}

// Outcome says why an export failed, and what to do next.
type Outcome struct {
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

func (s *Service) describe(ctx context.Context, job job) (report Report, err error) {
	request := job.Request
	report.Heading = Heading{
		JobID: job.ID, Status: job.Status, AllChats: request.AllChats, Request: request, Format: request.Format, Progress: job.Progress,
		PeriodText: request.PeriodText, Deleted: job.Deleted, Resumed: job.Attempts > 1,
	}
	report.Failure = job.Error
	if job.Result != nil {
		report.Result = job.Result
		folder(filepath.Join(s.cfg.Profile.Exports(), string(report.ExportID))).locate(report.Result)
	}
	if plan := job.Schedule; plan != nil {
		report.Schedule = &Schedule{Every: plan.Every, Runs: plan.Turn - plan.Missed, Missed: plan.Missed, LastJobID: plan.LastJob}
		if job.Status == jobs.Scheduled {
			report.Schedule.NextAt = plan.At(plan.Turn)
		}
		if report.Schedule.WorkerRunning, err = s.runner.HasWorker(ctx); err != nil {
			return report, err
		}
		// A period that will not be readable then is a failure of that occurrence, not of this report.
		next, _ := s.renew(ctx, request, plan.At(plan.Turn))
		request.Period = next.Period
	}
	report.Advice = report.advice()
	err = s.cfg.Gate.Read(ctx, func(r *archive.Reader) (err error) {
		report.CreatedAt = job.CreatedAt.Truncate(time.Second).In(r.Zone())
		report.Period = shownPeriod(request.Period, r.Zone())
		if request.Chat != "" {
			report.Chat, err = r.Chat(string(request.Chat))
			return err
		}
		for _, id := range request.Dossier {
			chat, err := r.Chat(string(id))
			if err != nil {
				return err
			}
			report.Dossier = append(report.Dossier, chat)
		}
		return nil
	})
	if err == nil {
		report.ChatsHeld, err = chatsHeld(s.cfg.Profile, request)
	}
	return report, err
}

// shownPeriod is a period as a caller sees it, with how its words were read.
func shownPeriod(period domain.Period, zone *time.Location) domain.Period {
	period.From, period.To = period.From.In(zone), period.To.In(zone)
	return period
}

func (r Report) advice() (advice domain.Advice) {
	say := func(applies bool, text string) {
		if applies {
			advice.Hint = strings.TrimSpace(advice.Hint + " " + text)
		}
	}
	switch r.Status {
	case jobs.Running:
		advice.Hint = "The export goes on."
		advice.Suggest(domain.WaitForJob)
	case jobs.Removed:
		say(!r.Deleted, "A purge removed this export, with all its files.")
		say(r.Deleted, "The user deleted this export, with all its files.")
		say(!r.Request.WordsErased, "Repeating the job exports what the archive has now.")
	case jobs.Scheduled:
		say(!r.Schedule.WorkerRunning, "No process is there to run this now.")
		advice.Suggest(KeepWorker)
	}
	if r.Schedule != nil && r.Schedule.LastJobID != "" {
		advice.Suggest(SeeLastJob)
	}
	if r.Result != nil {
		mayLack := r.Coverage.MayLack()
		say(r.Excerpt != nil, "This is a selection, and the document says so and marks what it leaves out.")
		say(r.Excerpt != nil && r.Excerpt.Unread != nil, "The words were not sought inside attachments that have not been read. Tell the user.")
		say(mayLack && len(r.Chats) == 0, "This export is partial. Tell the user so, with coverage.stop_reason and any gaps.")
		say(mayLack && len(r.Chats) > 0, "Some of its chats are partial. Tell the user which, and why.")
		say(r.Originals != nil && r.Originals.Missing > 0, "Some attachments could not be had. Tell the user; the .missing.csv file says which and why.")
		say(r.Transcripts != nil && r.Transcripts.Skipped > 0, "Some audio was not transcribed. Tell the user; the document says which, and transcript_problems what to do.")
		say(r.Redaction != nil, redactionHint(r.Redaction))
		say(len(r.MissingGlyphs) > 0, "The PDF shows missing_glyphs as boxes. Install a font that has them, such as Noto, and repeat the export.")
		advice.Remedies = append(advice.Remedies, history.BackupAdvice(r.Coverage).Remedies...)
	}
	return advice
}

// Find reports on a finished export, unless its chat may no longer be read.
func (s *Service) Find(ctx context.Context, id domain.ExportID) (Report, error) {
	job, err := s.runner.Making(id)
	switch {
	case err != nil:
		return Report{}, err
	case job.Result != nil:
		return s.Peek(ctx, job.ID)
	case job.Deleted:
		return Report{}, domain.Errorf(domain.MediaUnavailable, "that export was deleted").
			WithHint("Export the chat again, for what the archive has now.")
	case job.Status == jobs.Removed:
		return Report{}, domain.Errorf(domain.MediaUnavailable, "that export was removed by a purge").
			WithHint("Export the chat again, for what the archive has now.")
	}
	return Report{}, domain.Errorf(domain.NotFound, "no finished export has that ID").WithRemedy(ListExports)
}

// MaxReadBytes is the largest file that [Service.Read] returns.
const MaxReadBytes = 5 * megabyte

// Read returns one of the files that an export's result lists, by a name that [Result.FileNamed] takes, if it is as it was written.
func (s *Service) Read(ctx context.Context, id domain.ExportID, name string) ([]byte, error) {
	report, err := s.Find(ctx, id)
	if err != nil {
		return nil, err
	}
	file, err := report.FileNamed(name)
	if err != nil {
		return nil, err
	}
	if file.Bytes > MaxReadBytes {
		return nil, domain.Errorf(domain.TooLarge, "the file has %d bytes, and the limit is %d", file.Bytes, MaxReadBytes).
			WithHint("Open it at %s, or export again with max_part_mb.", file.Path)
	}
	var content bytes.Buffer
	err = copyChecked(&content, file.Path, file.SHA256)
	return content.Bytes(), err
}
