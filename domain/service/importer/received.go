package importer

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/service/importer/chatfile"
	"wamcp/domain/store/archive"
	"wamcp/media"
)

const (
	// JobKind is the kind of the job that imports an attachment.
	JobKind jobs.Kind = "import"
	// maxSendersShown lets the result for a large group fit an answer.
	maxSendersShown = 50
)

// Received imports, as jobs, the exports that people send as attachments. Such a file is somebody else's word:
// it joins only the chats made of the same person's files, and nobody in it is taken for the owner or a contact.
type Received struct {
	importer *Service
	library  *media.Library
	jobs     *jobs.Runner
}

// receivedFile is the request in a job's record.
type receivedFile struct {
	MessageID domain.MessageID   `json:"message_id"`
	DateOrder chatfile.DateOrder `json:"date_order,omitempty"`
}

// Report is how far such an import has got. Result is set once it is done.
type Report struct {
	JobID    domain.JobID   `json:"job_id"`
	Status   jobs.Status    `json:"status"`
	Progress *jobs.Progress `json:"progress,omitempty"`
	*Result
	Failure *domain.Error `json:"failure,omitempty"`
	Hint    string        `json:"hint,omitempty"`
}

// NewReceived teaches runner to import attachments.
func NewReceived(importer *Service, runner *jobs.Runner, library *media.Library) *Received {
	s := &Received{importer: importer, library: library, jobs: runner}
	runner.Handle(JobKind, s.work)
	return s
}

// Start begins to import a message's attachment.
func (s *Received) Start(ctx context.Context, id domain.MessageID, order chatfile.DateOrder) (domain.JobID, error) {
	if _, err := s.request(ctx, id); err != nil {
		return "", err
	}
	return s.jobs.Start(JobKind, receivedFile{id, order})
}

// request has all but the path and the date order.
func (s *Received) request(ctx context.Context, id domain.MessageID) (request Request, err error) {
	rules, err := s.importer.Gate.Policy(ctx)
	if err != nil {
		return request, err
	}
	if !rules.Readable.IsAll() {
		return request, domain.Errorf(domain.Forbidden, "the new chat would not be in read_allow").
			WithHint("Give the user the path from whatsapp_get_media. They can run `wamcp import` on it, and allow the chat.")
	}
	err = s.importer.Gate.Read(ctx, func(r *archive.Reader) error {
		m, _, err := r.Attachment(id)
		if err != nil {
			return err
		}
		if m.Type != domain.DocumentMessage || m.Media == nil || m.SenderID == "" {
			return refuse("that message has no document").WithHint("Give the message with the .zip or .txt. whatsapp_find lists those, with types document.")
		}
		request = Request{from: m.SenderID, title: m.Media.Name, maxUnpacked: int64(rules.MediaQuotaMB) << 20}
		return nil
	})
	return request, err
}

func (s *Received) work(ctx context.Context, encoded json.RawMessage, report func(jobs.Progress)) (any, error) {
	var received receivedFile
	if err := json.Unmarshal(encoded, &received); err != nil {
		return nil, err
	}
	request, err := s.request(ctx, received.MessageID)
	if err != nil {
		return nil, err
	}
	report(jobs.Progress{Stage: "downloading"})
	file, err := s.library.Get(ctx, received.MessageID)
	if err != nil {
		return nil, err
	}
	request.Path, request.DateOrder = file.Path, received.DateOrder
	request.Progress = func(stage Stage, done, total int) {
		report(jobs.Progress{Stage: strings.ToLower(string(stage)), Messages: done, Total: total})
	}
	result, err := s.importer.Import(ctx, request)
	if n := len(result.Senders); n > maxSendersShown {
		result.Senders = result.Senders[:maxSendersShown]
		result.warn("senders lists the first %d of %d. whatsapp_get_chat_info has them all.", maxSendersShown, n)
	}
	return result, err
}

// Has reports whether id names an import's job.
func (s *Received) Has(id domain.JobID) bool {
	job, err := s.jobs.Peek(id)
	return err == nil && job.Kind == JobKind
}

// Wait reports on a job once it has ended, or as it is after patience.
func (s *Received) Wait(ctx context.Context, id domain.JobID, patience time.Duration) (Report, error) {
	job, err := s.jobs.Wait(ctx, id, patience, func(jobs.Job) {})
	if err != nil {
		return Report{}, err
	}
	report := summary(job)
	switch job.Status {
	case jobs.Running:
		report.Hint = "The import goes on. Call whatsapp_jobs with op wait and this job_id."
	case jobs.Cancelled:
		report.Hint = "What was stored stays, with no coverage. Importing the message again finishes it."
	case jobs.Removed:
		report.Hint = "A purge removed the report of this import, which named a person who was erased."
	case jobs.Done:
		if err := json.Unmarshal(job.Result, &report.Result); err != nil {
			return Report{}, err
		}
		report.Hint = "Read or search it by this chat_id. It is apart from the user's own chats, and whoever sent the file could have edited it."
		err = s.importer.Gate.Read(ctx, func(r *archive.Reader) error { // read_allow may have been set since
			_, err := r.Chat(string(report.ChatID))
			return err
		})
	case jobs.Failed:
		report.Failure = job.Error
	}
	return report, err
}

// Summarise reports on a job for a list, if it is an import. That names nothing, so it is shown whatever read_allow says.
func Summarise(job jobs.Job) (Report, bool) { return summary(job), job.Kind == JobKind }

func summary(job jobs.Job) Report {
	return Report{JobID: job.ID, Status: job.Status, Progress: job.Progress}
}
