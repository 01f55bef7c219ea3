package chats

import (
	_ "embed"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/media"
)

//go:embed transcript.html
var transcriptPart page.Template

// transcriptArgument names, in a chat's address, the job that transcribes the message at which the chat is opened.
const transcriptArgument = "transcript"

// speech is a recording's transcript, or how to get one.
type speech struct {
	Chat    domain.ChatID
	Message domain.MessageID
	Text    string
	IsSetUp bool
	// Job is set while the transcript is being made. Problem says why the last try gave none.
	Job     domain.JobID
	Problem string
}

// offerTranscripts gives each recording its [speech].
func (s *screens) offerTranscripts(r *local.Request, chat domain.ChatID, rows []row) error {
	processors, err := s.library.Processors(r.Context())
	if err != nil {
		return err
	}
	isSetUp := processors.Speech.Check() == nil
	for i := range rows {
		b := &rows[i].bubble
		isWorthOffering := b.Player != "" && (isSetUp || b.Type == domain.AudioMessage)
		if !b.HasSpeech() || b.Transcript == "" && !isWorthOffering {
			continue
		}
		b.Speech = &speech{Chat: chat, Message: b.ID, Text: b.Transcript, IsSetUp: isSetUp}
		if job := r.FormValue(transcriptArgument); job != "" && b.IsTarget && b.Transcript == "" {
			s.follow(r, b.Speech, domain.JobID(job))
		}
	}
	return nil
}

// follow fills in how the job of a transcript stands.
func (s *screens) follow(r *local.Request, sp *speech, job domain.JobID) {
	described, err := s.jobs.Wait(r.Context(), job, 0, nil)
	report, _ := described.Report.(media.Report)
	switch {
	case err != nil:
		sp.Problem = r.Explain(err)
	case report.Status == jobs.Running:
		sp.Job = job
	case report.Failure != nil:
		sp.Problem = r.Explain(report.Failure)
	case len(report.Results) != 1 || report.Results[0].MessageID != sp.Message:
		sp.Problem = r.T("The transcript was not finished.")
	case report.Results[0].Error != nil:
		sp.Problem = r.Explain(report.Results[0].Error)
	case report.Results[0].Text == "":
		sp.Problem = r.T("No speech was recognised in this recording.")
	default:
		sp.Text = report.Results[0].Text
	}
}

// transcribe starts a job. A recording that is being transcribed, or has been, is not transcribed again.
func (s *screens) transcribe(r *local.Request) (local.Done, error) {
	id := r.PostFormValue("message")
	if err := domain.CheckID(domain.MessageID(id)); err != nil {
		return local.Done{}, err
	}
	report, err := s.batches.Understand(r.Context(), media.Batch{IDs: []domain.MessageID{domain.MessageID(id)}}, 0, func(jobs.Progress) {})
	return local.Done{Next: address(chatRoute, "id", r.PostFormValue("chat"), "at", id, transcriptArgument, string(report.JobID)) + "#" + id}, err
}

func (s *screens) showTranscript(r *local.Request) error {
	sp := &speech{Chat: domain.ChatID(r.FormValue("chat")), Message: domain.MessageID(r.FormValue("message")), IsSetUp: true}
	s.follow(r, sp, domain.JobID(r.FormValue("job")))
	return r.RenderPart("speech", sp, transcriptPart)
}
