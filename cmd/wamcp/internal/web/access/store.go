// Package access records who may use a profile over HTTP: the owner's password and token, OAuth
// clients, and what they were granted. Every question reads the file, so a revocation holds at once.
package access

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/files"
	"wamcp/domain/store/locks"
	"wamcp/domain/store/profile"
)

const formatVersion = 1

// State is the content of access.json.
type State struct {
	Version int `json:"version"`
	// Token is the owner's bearer token. It is kept as it is, so that it can be printed again.
	Token string `json:"token"`
	// Key signs links and logins.
	Key      string    `json:"key"`
	Password *Password `json:"password,omitempty"`
	Clients  []*Client `json:"clients,omitempty"`
	Grants   []*Grant  `json:"grants,omitempty"`
}

// Store is one profile's access.json. Any number of processes may use it at once.
type Store struct {
	path string
	// jobs is the folder of the profile's jobs.
	jobs string
	Now  func() time.Time
}

// Of returns a profile's store, and writes nothing. Its token and key may not be saved yet.
func Of(p profile.Profile, now func() time.Time) *Store {
	return &Store{path: p.Access(), jobs: p.Jobs(), Now: now}
}

// Open returns a profile's store, and creates its token and key if there are none.
func Open(ctx context.Context, p profile.Profile, now func() time.Time) (*Store, error) {
	s := Of(p, now)
	return s, s.Update(ctx, func(*State) error { return nil })
}

// Read returns the state as it is now.
func (s *Store) Read() (*State, error) {
	state := &State{Version: formatVersion}
	if err := files.ReadJSON(s.path, state); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, domain.Errorf(domain.Internal, "%v", err).WithHint("Delete %s, then set the password and connect each client again.", s.path)
	}
	if state.Version > formatVersion {
		return nil, domain.NewerFormat("access.json", state.Version, formatVersion)
	}
	// An empty secret would be anybody's. These match nothing until Update saves them.
	if state.Token == "" {
		state.Token = NewSecret()
	}
	if state.Key == "" {
		state.Key = NewSecret()
	}
	state.prune(s.Now())
	return state, nil
}

// Update saves what change does to the state, unless it fails. Updates exclude one another.
func (s *Store) Update(ctx context.Context, change func(*State) error) error {
	return locks.Hold(ctx, s.path+".lock", func() error {
		state, err := s.Read()
		if err == nil {
			err = change(state)
		}
		if err != nil {
			return err
		}
		return files.WriteJSON(s.path, state)
	})
}

// RevokeAll ends every client, grant, link and login, and replaces the owner's token. The password stays.
func (s *State) RevokeAll() {
	*s = State{Version: s.Version, Token: NewSecret(), Key: NewSecret(), Password: s.Password}
}

// NewSecret returns 260 random bits as letters and digits.
func NewSecret() string { return rand.Text() + rand.Text() }
