package exports

import (
	"context"
	"errors"
	"slices"

	"wamcp/domain"
	"wamcp/domain/jobs"
)

// maxProblems is how many distinct causes of missing transcripts a result names.
const maxProblems = 5

// transcripts says for each recording that was tried why it has no transcript, or holds "".
// It is nil unless transcripts were asked for.
type transcripts map[domain.MessageID]domain.Absence

// transcribe works through the recordings among wanted, newest first, for as long as ctx lasts.
func (t *task) transcribe(ctx context.Context, wanted []attached) (transcripts, error) {
	outcomes := transcripts{}
	var ids []domain.MessageID
	for _, a := range slices.Backward(wanted) {
		if a.kind == domain.AudioMessage && !a.transcribed && a.absence == "" {
			ids = append(ids, a.id)
		}
	}
	reached := 0
	skipped, err := t.cfg.Media.Transcribe(ctx, ids, func(done int) {
		reached = done
		t.report(jobs.Progress{Stage: StageTranscribing, Messages: done, Total: len(ids)})
	})
	if err == nil {
		reached = len(ids)
	} else if !errors.Is(context.Cause(ctx), jobs.ErrCancelled) {
		return nil, err
	}
	for _, id := range ids[:reached] {
		outcomes[id] = ""
	}
	for _, s := range skipped {
		if _, ended := outcomes[s.MessageID]; !ended { // it was under way when the job was cancelled
			continue
		}
		outcomes[s.MessageID] = absenceFor(s.Error)
		if s.Error.Code == domain.RateLimited { // by the speech service
			outcomes[s.MessageID] = domain.AbsentNoProcessor
		}
		problems := &t.result.TranscriptProblems
		if len(*problems) < maxProblems && !slices.ContainsFunc(*problems, func(e *domain.Error) bool { return e.Message == s.Error.Message }) {
			*problems = append(*problems, s.Error)
		}
	}
	return outcomes, nil
}

// complete adds an entry for every recording that is being written, and counts them.
func (t transcripts) complete(current []attached) *domain.Transcripts {
	var count domain.Transcripts
	for _, a := range current {
		if a.kind != domain.AudioMessage {
			continue
		}
		switch _, known := t[a.id]; {
		case a.transcribed:
			t[a.id] = ""
		case a.absence != "":
			t[a.id] = a.absence
		case !known:
			t[a.id] = domain.AbsentNotFetched
		}
		if t[a.id] == "" {
			count.Made++
		} else {
			count.Skipped++
		}
	}
	return &count
}
