// Package upkeep removes what is due to go, and follows each deletion through to the profile's files.
package upkeep

import (
	"context"
	"log/slog"
	"time"

	"wamcp/domain/policy"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
	"wamcp/domain/whatsapp/connection"
)

// Connection is what upkeep asks of the link to WhatsApp.
type Connection interface {
	Report(context.Context) (connection.Report, error)
	CheckAccount(context.Context) error
}

// Keeper does a profile's upkeep. No method of it may run twice at once.
type Keeper struct {
	Profile    profile.Profile
	Archive    *archive.Archive
	Policies   *policy.Source
	Connection Connection
	Now        func() time.Time
	Log        *slog.Logger

	// timersWaitingSince is when ended timers began to wait for the connection, or zero.
	timersWaitingSince time.Time
}
