package access

import (
	"wamcp/domain"
	"wamcp/domain/jobs"
)

// EveryClient stands for all who call over HTTP, with the bearer token too.
const EveryClient = ""

// CancelSchedules ends the exports that a client has scheduled, which must not outlast its access, and counts them.
func (s *Store) CancelSchedules(clientID string) (cancelled int, err error) {
	cancelled, err = jobs.CancelSchedules(s.jobs, clientID)
	if err != nil {
		return 0, domain.Errorf(domain.Internal, "the access is revoked, but scheduled exports may run on: %v", err).
			WithHint("List them with `wamcp call jobs`, and cancel them there.")
	}
	return cancelled, nil
}
