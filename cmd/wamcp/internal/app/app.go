// Package app wires one profile's services together, for the commands and the tools alike.
package app

import (
	"context"
	"errors"
	"sync"

	"wamcp/actions"
	"wamcp/actions/fetch"
	"wamcp/domain/account"
	"wamcp/domain/importer"
	"wamcp/domain/jobs"
	"wamcp/domain/profile"
	"wamcp/exports"
	"wamcp/media"
)

// App is an open profile with its services.
type App struct {
	*account.Account
	Ledger  *actions.Ledger
	Jobs    *jobs.Runner
	Exports *exports.Service
	Media   *media.Library
	Batches *media.Batches
	Imports *importer.Received
	// Sandbox is set when the account is an invented one.
	Sandbox bool

	timers                  *account.Timers
	stopMarking, stopUpkeep func()
	stopScrubbing           func()
	afterClose              func() error
}

// Open opens a profile. It does not connect before Connection.Start, and deletes nothing before [App.StartUpkeep].
func Open(ctx context.Context, p profile.Profile, opts account.Options) (*App, error) {
	a, err := account.Open(ctx, p, opts)
	if err != nil {
		return nil, err
	}
	runner := jobs.NewRunner(p.Jobs(), a.Log)
	runner.Paused = func() bool { return isOutOfService(a) }
	library := media.NewLibrary(a)
	sources := actions.Sources{Media: library, Jobs: runner, Exports: exports.NewService(a, runner, library)}
	if !opts.Offline && opts.Web == nil { // the sandbox has a web of its own, and reaches no other
		sources.Web = fetch.New()
	}
	app := &App{
		Account: a, Ledger: actions.NewLedger(a, sources), Jobs: runner, Exports: sources.Exports, Media: library,
		Batches: media.NewBatches(library, runner), Imports: importer.NewReceived(a, runner, library), afterClose: func() error { return nil },
	}
	app.stopMarking = inBackground(app.Ledger.MarkInbox)
	app.stopUpkeep = func() {}
	app.timers = account.NewTimers(a)
	app.stopScrubbing = inBackground(a.KeepScrubbing)
	return app, nil
}

// inBackground runs work until stop is called, which waits for it.
func inBackground(work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { work(ctx) })
	return func() {
		cancel()
		running.Wait()
	}
}

// Close interrupts jobs, lets sends under way finish, and releases the profile.
func (a *App) Close() error {
	a.stopMarking()
	a.stopUpkeep()
	a.Jobs.Close()
	a.Media.Close()
	a.Ledger.Drain()
	a.clearLedger()
	a.stopScrubbing()
	return errors.Join(a.Account.Close(), a.afterClose())
}
