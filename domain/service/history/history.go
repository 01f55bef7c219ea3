// Package history says how complete the archive is, and asks the phone for what it lacks.
package history

import (
	"context"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/whatsapp/connection"
)

// Connection is what the service needs of the connection to WhatsApp.
type Connection interface {
	Report(context.Context) (connection.Report, error)
	Await(ctx context.Context, timeout time.Duration) (connection.Report, error)
	Ready(context.Context) error
	Intake(context.Context, connection.Wait) connection.Intake
	AskHistory(context.Context, connection.HistoryRequest) (connection.Answer, error)
}

// Service reads the archive once it has caught up, and fetches older messages.
type Service struct {
	gate       archive.Gate
	connection Connection
	now        func() time.Time
}

func New(gate archive.Gate, conn Connection, now func() time.Time) *Service {
	return &Service{gate, conn, now}
}

// catchUpTimeout is how long a read waits for a connection being made, and then for what is being stored,
// rather than answer from a stale archive.
const catchUpTimeout = 4 * time.Second

// Moment is when a question is asked, and up to when the connection had stored all that WhatsApp sent.
// Take it before the snapshot that answers the question.
type Moment struct {
	Now time.Time
	// SyncedAt is Now if nothing is missing, and zero with no connection.
	SyncedAt time.Time
	// current is set if nothing is missing. The times cannot show that: the computer's clock may be behind.
	current bool
}

// caughtUpAt is a Moment at which nothing is missing.
func caughtUpAt(now time.Time) Moment { return Moment{Now: now, SyncedAt: now, current: true} }

// afterLinking keeps a computer's clock that is behind from putting the present before the link.
func (m Moment) afterLinking(r *archive.Reader) Moment {
	if linkedAt := r.LinkedAt(); m.Now.Before(linkedAt) {
		m.Now = linkedAt
	}
	return m
}

// MomentOf takes the present Moment of an account whose connection is in the given state.
func (s *Service) MomentOf(ctx context.Context, state domain.State, wait connection.Wait) Moment {
	at := Moment{Now: s.now()}
	if state.Connection != domain.Connected {
		return at
	}
	intake := s.connection.Intake(ctx, wait)
	if intake.Current {
		return caughtUpAt(at.Now)
	}
	at.SyncedAt = intake.StoredUpTo
	return at
}

// Read waits briefly for the archive to catch up, and then reads it under the policy. During the first sync, or [AsStored], it does not wait.
func (s *Service) Read(ctx context.Context, read func(*archive.Reader, Moment) error) error {
	return s.readAfter(ctx, connection.Wait{Timeout: catchUpTimeout}, read)
}

// ReadAfterSync is [Service.Read] for a job, such as an export. It waits a little during the first sync too.
func (s *Service) ReadAfterSync(ctx context.Context, read func(*archive.Reader, Moment) error) error {
	return s.readAfter(ctx, connection.Wait{Timeout: catchUpTimeout, InFirstSync: true}, read)
}

func (s *Service) readAfter(ctx context.Context, wait connection.Wait, read func(*archive.Reader, Moment) error) error {
	if isAsStored(ctx) {
		return s.gate.Read(ctx, func(r *archive.Reader) error { return read(r, storedMoment(r, s.now())) })
	}
	report, err := s.connection.Await(ctx, catchUpTimeout)
	if err != nil {
		return err
	}
	at := s.MomentOf(ctx, report.State, wait)
	return s.gate.Read(ctx, func(r *archive.Reader) error { return read(r, at) })
}
