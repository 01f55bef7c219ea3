// Package stores opens a profile's real stores for the tests of a service.
package stores

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"testing"
	"time"

	"wamcp/domain/policy"
	"wamcp/domain/service/history"
	"wamcp/domain/service/inbox"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
	"wamcp/domain/store/shown"
	"wamcp/domain/whatsapp/connection"
)

// Options are a test's choices.
type Options struct {
	Timezone string
	// Now defaults to the real clock.
	Now func() time.Time
	// Web is a sandbox's client. Without one the connection is offline.
	Web *http.Client
}

// Stores are what services are made of.
type Stores struct {
	Profile    profile.Profile
	Archive    *archive.Archive
	Policies   *policy.Source
	Gate       archive.Gate
	Shown      *shown.Log
	Connection *connection.Connection
	History    *history.Service
	Now        func() time.Time
	Log        *slog.Logger

	disconnect func()
}

// Open opens the stores of p until the test ends.
func Open(t testing.TB, p profile.Profile, opts Options) *Stores {
	s := &Stores{disconnect: func() {}}
	s.Profile, s.Now, s.Log = p, opts.Now, slog.New(slog.DiscardHandler)
	if s.Now == nil {
		s.Now = time.Now
	}
	var err error
	if s.Archive, err = archive.Open(t.Context(), p.Archive()); err != nil {
		t.Fatal(err)
	}
	s.Policies = policy.NewSource(p.Settings, policy.Options{Timezone: opts.Timezone}, s.Now)
	s.Gate = archive.NewGate(s.Archive, s.Policies)
	s.Shown = shown.NewLog(p, s.Archive, s.Now, s.Log)
	s.Connection = connection.New(connection.Config{Profile: p, Archive: s.Archive, Policies: s.Policies, Offline: opts.Web == nil, Web: opts.Web, InboxRules: inbox.Rules, Log: s.Log})
	s.History = history.New(s.Gate, s.Connection, s.Now)
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// Connect runs the connection's loop until Close.
func (s *Stores) Connect(admit connection.Admit) {
	ctx, cancel := context.WithCancel(context.Background())
	loop := s.Connection.Candidacy(admit)
	var running sync.WaitGroup
	running.Go(func() { loop(ctx) })
	s.disconnect = func() {
		cancel()
		running.Wait()
	}
}

// Close ends the stores early, as when a process ends.
func (s *Stores) Close() error {
	s.disconnect()
	return errors.Join(s.Connection.Close(), s.Archive.Close())
}
