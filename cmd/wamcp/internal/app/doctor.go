package app

import "wamcp/cmd/wamcp/internal/admin/doctor"

// ForDoctor is what doctor's checks use of a running App.
func (a *App) ForDoctor() doctor.Subject {
	return doctor.Subject{
		Profile: a.Profile, Archive: a.Archive, CheckArchive: a.Archive.Check, Gate: a.Gate,
		Connection: a.Connection, Ledger: a.Ledger, Jobs: a.Jobs, Media: a.Media,
	}
}
