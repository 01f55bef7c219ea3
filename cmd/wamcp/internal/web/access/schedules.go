package access

import (
	"errors"
	"log/slog"

	"wamcp/domain"
	"wamcp/domain/jobs"
)

// EveryClient stands for all who call over HTTP, with the bearer token too.
const EveryClient = ""

// CancelSchedules ends the exports that a client has scheduled, which must not outlast its access, and counts them.
func (s *Store) CancelSchedules(clientID string) (cancelled int, err error) {
	runner := jobs.NewRunner(s.jobs, slog.New(slog.DiscardHandler)) // it runs nothing, so it logs nothing
	defer runner.Close()
	open, err := runner.Unfinished()
	for _, job := range open {
		if job.Schedule == nil || job.Schedule.Client == "" {
			continue
		}
		if clientID == EveryClient || job.Schedule.Client == clientID {
			err = errors.Join(err, runner.Cancel(job.ID))
			cancelled++
		}
	}
	if err != nil {
		return 0, domain.Errorf(domain.Internal, "the access is revoked, but scheduled exports may run on: %v", err).
			WithHint("List them with `wamcp call jobs`, and cancel them there.")
	}
	return cancelled, nil
}
