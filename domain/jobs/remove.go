package jobs

import "wamcp/domain"

// Removed is the state of a job that had ended, and whose result a purge has taken away.
const Removed Status = "removed"

// RemoveResult leaves of a job that has ended only its request, so that it can be repeated.
func (r *Runner) RemoveResult(id domain.JobID) error {
	job, err := r.Peek(id)
	if err != nil {
		return err
	}
	job.Status, job.Result, job.Error = Removed, nil, nil
	return r.save(&job)
}
