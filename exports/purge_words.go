package exports

import (
	"context"
	"slices"

	"wamcp/domain"
	"wamcp/domain/jobs"
)

// words are what a request has that may be a copy of a purged message's text.
func (r Request) words() []string {
	if r.Query == "" {
		return r.Redact.Texts
	}
	return append([]string{r.Query}, r.Redact.Texts...)
}

func (r *Request) eraseWords() {
	if len(r.words()) > 0 {
		r.Query, r.Redact.Texts, r.WordsErased = "", nil, true
	}
}

// sharingWords lists the jobs with no files that have any of the words of some exports.
func (s *Service) sharingWords(ids []domain.ExportID) ([]job, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	all, err := s.All()
	var words []string
	for _, job := range all {
		if job.Schedule == nil && slices.Contains(ids, job.Request.ExportID) {
			words = append(words, job.Request.words()...)
		}
	}
	isShared := func(word string) bool { return slices.Contains(words, word) }
	return slices.DeleteFunc(all, func(job job) bool { return job.Result != nil || !slices.ContainsFunc(job.Request.words(), isShared) }), err
}

// SchedulesKeeping lists the visible schedules that would keep the words of some exports after [Service.Remove].
// A schedule needs its words, and a purge does not end it.
func (s *Service) SchedulesKeeping(ctx context.Context, ids []domain.ExportID) (schedules []domain.JobID, err error) {
	sharing, err := s.sharingWords(ids)
	for _, job := range sharing {
		if job.Status == jobs.Scheduled && s.authorize(ctx, job) == nil {
			schedules = append(schedules, job.ID)
		}
	}
	return schedules, err
}

// eraseSharedWords takes the words of some exports out of the jobs that have ended and have no files:
// those that failed or were deleted, and the schedules that are over.
func (s *Service) eraseSharedWords(ids []domain.ExportID) error {
	sharing, err := s.sharingWords(ids)
	for _, job := range sharing {
		if err == nil && job.Status != jobs.Scheduled && job.Status != jobs.Running {
			err = s.EditRequest(job.ID, (*Request).eraseWords)
		}
	}
	return err
}
