package exports

import (
	"context"
	"encoding/json"

	"wamcp/domain"
	"wamcp/domain/jobs"
)

// Foresee says what repeating an export by a timetable would export, and when. It schedules nothing,
// and refuses what [Service.Schedule] would refuse now.
func (s *Service) Foresee(id domain.JobID, at string, every jobs.Interval) (request Request, when jobs.Timetable, err error) {
	rules, err := s.cfg.Gate.Policy(context.Background())
	if err != nil {
		return request, when, err
	}
	if when, err = jobs.NewTimetable(at, every, s.cfg.Now().In(rules.Zone)); err != nil {
		return request, when, err
	}
	job, err := s.jobs.Plannable(id)
	if err == nil {
		err = json.Unmarshal(job.Request, &request)
	}
	return request, when, err
}

// Schedule repeats an export by a timetable. Whether a person must agree first is the caller's to judge.
func (s *Service) Schedule(id domain.JobID, when jobs.Timetable, client string) (domain.JobID, error) {
	return s.jobs.Plan(id, when, client)
}
