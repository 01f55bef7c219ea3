package exports

import (
	"context"
	"slices"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/store/records"
)

// List returns up to limit exports, newest first, from after a position or, given nil, from the start.
// next is nil on the last page. It reads no record but theirs, and leaves out schedules.
func (s *Service) List(ctx context.Context, after *records.Position, limit int) (reports []Report, next *records.Position, err error) {
	source, err := s.runner.Listing(ctx)
	if err != nil {
		return nil, nil, err
	}
	// A job's alias is the export that it makes.
	source.Entries = slices.DeleteFunc(slices.Clone(source.Entries), func(entry records.Entry) bool { return entry.Alias == "" })
	var last records.Position
	for loaded, err := range records.Newest(after, source) {
		if err != nil {
			return nil, nil, err
		}
		if len(reports) == limit {
			return reports, &last, nil
		}
		if report, isExport := loaded.Item.Report.(Report); isExport {
			reports = append(reports, report)
			last = loaded.Position
		}
	}
	return reports, nil, nil
}

// Schedules returns the exports that are still to be made, the next one first.
func (s *Service) Schedules(ctx context.Context) (reports []Report, err error) {
	open, err := s.runner.Unfinished()
	for _, job := range open {
		if job.Kind != JobKind || job.Status != jobs.Scheduled {
			continue
		}
		switch report, err := s.Peek(ctx, job.ID); {
		case domain.HasCode(err, domain.Forbidden), domain.HasCode(err, domain.NotFound): // its chat is hidden, or gone
		case err != nil:
			return nil, err
		default:
			reports = append(reports, report)
		}
	}
	slices.SortFunc(reports, func(a, b Report) int { return a.Schedule.NextAt.Compare(b.Schedule.NextAt) })
	return reports, err
}

// Delete removes a written export's files at the owner's request. Its job stays on record, and says so.
func (s *Service) Delete(report Report) error {
	if err := domain.CheckID(report.ExportID); err != nil {
		return err
	}
	// The files go first, so that any that cannot be removed are still listed.
	if err := s.removeFiles(report.ExportID); err != nil {
		return err
	}
	return s.runner.DeleteResult(report.JobID)
}
