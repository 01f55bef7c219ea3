package query

import (
	"context"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
)

// RecentDays is the length of the period that an [Overview] judges.
const RecentDays = 30

// Overview is the archive's part of a [Status], as it is stored.
type Overview struct {
	Status
	// Recent is the coverage of all chats in the last [RecentDays], up to the last catch-up if that was a moment ago.
	Recent domain.Coverage
	// IsNarrowed is set if read_allow keeps some chats out of the counts.
	IsNarrowed bool
}

// Overview waits for neither WhatsApp nor another process, so it leaves out the connection's state and the processors.
func (s *Service) Overview(ctx context.Context) (o Overview, err error) {
	if err := s.cfg.CheckInPlace(); err != nil {
		return o, err
	}
	rules, err := s.cfg.Gate.Policy(ctx)
	if err != nil {
		return o, err
	}
	o.IsNarrowed = !rules.Readable.IsAll()
	err = s.cfg.History.Read(history.AsStored(ctx), func(r *archive.Reader, at history.Moment) (err error) {
		o.read(r, at)
		// From a day's start, so that the answer does not differ from one second to the next.
		year, month, day := at.Now.In(r.Zone()).Date()
		recent := domain.Period{From: time.Date(year, month, day-RecentDays, 0, 0, 0, 0, r.Zone())}
		o.Recent, err = history.Coverage(r, "", recent, at)
		return err
	})
	return o, err
}

// ConnectionState asks the process that holds the connection, which may take seconds if that is stuck. It does not ask WhatsApp.
func (s *Service) ConnectionState(ctx context.Context) (domain.State, error) {
	report, err := s.cfg.Connection.Report(ctx)
	return report.State, err
}
