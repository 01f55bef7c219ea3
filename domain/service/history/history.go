// Package history says how complete the archive is, and asks the phone for what it lacks.
package history

import (
	"context"
	"time"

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

// New returns a Service that reads through gate.
func New(gate archive.Gate, conn Connection, now func() time.Time) *Service {
	return &Service{gate: gate, connection: conn, now: now}
}
