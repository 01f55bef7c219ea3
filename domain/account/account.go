// Package account opens a profile with its archive and connection, and reads it as its settings say.
package account

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"wamcp/dates"
	"wamcp/domain"
	"wamcp/domain/archive"
	"wamcp/domain/connection"
	"wamcp/domain/profile"
)

// Options are one process's choices.
type Options struct {
	// Timezone overrides the setting.
	Timezone string
	// Offline and Web are those of [connection.Config].
	Offline bool
	Web     *http.Client
	// ReadOnly adds to the setting.
	ReadOnly bool
	// ForOwner is set for a command of the owner's, which a read_allow that a tool has set does not bind.
	ForOwner bool
	// MayLink is for a process that may link the profile, so that a backup is opened as a live profile is.
	MayLink bool
	// Archive, if set, is the path of a backup's archive to read in place of the profile's own.
	Archive string
	// Command is how a person runs wamcp on this profile, for hints. The default is "wamcp".
	Command string
	// Now is the clock. The default is time.Now.
	Now func() time.Time
	Log *slog.Logger
}

// Account is an open profile. It is safe for concurrent use.
type Account struct {
	Profile    profile.Profile
	Archive    *archive.Archive
	Connection *connection.Connection
	Command    string
	Now        func() time.Time
	Log        *slog.Logger

	opts  Options
	watch *profile.Watch
	zones sync.Map // of *time.Location, by name
	// unrecorded counts the reads that other processes do not know of yet.
	unrecorded atomic.Int64
}

// Open opens the archive. It does not connect before Connection.Start.
func Open(ctx context.Context, p profile.Profile, opts Options) (*Account, error) {
	a := &Account{Profile: p, Command: cmp.Or(opts.Command, "wamcp"), Now: opts.Now, Log: cmp.Or(opts.Log, slog.New(slog.DiscardHandler)), opts: opts}
	if a.Now == nil {
		a.Now = time.Now
	}
	if err := a.markEarlierBackup(ctx); err != nil {
		return nil, err
	}
	var err error
	if a.watch, err = p.Watch(); err != nil {
		return nil, err
	}
	if _, err := a.View(); err != nil {
		return nil, err
	}
	if err := a.openArchive(ctx); err != nil {
		return nil, err
	}
	a.Connection = connection.New(connection.Config{Profile: p, Archive: a.Archive, Offline: opts.Offline, Web: opts.Web, Log: a.Log})
	return a, nil
}

// Close gives up the connection and the archive.
func (a *Account) Close() error {
	a.markUnrecorded()
	return errors.Join(a.Connection.Close(), a.Archive.Close())
}

// Settings are the profile's settings as they are now, with this process's options applied.
func (a *Account) Settings() (profile.Settings, error) {
	settings, err := a.watch.Settings()
	settings.Timezone = cmp.Or(a.opts.Timezone, settings.Timezone)
	if len(settings.AttachDirs) == 0 {
		settings.AttachDirs = []string{a.Profile.Outbox()}
	}
	settings.ReadOnly = settings.ReadOnly || a.opts.ReadOnly
	return settings, err
}

// View is how the settings have the archive shown.
func (a *Account) View() (archive.View, error) {
	settings, err := a.Settings()
	if err != nil {
		return archive.View{}, err
	}
	if a.opts.ForOwner {
		if settings.ReadAllow, err = settings.OwnersReadAllow(); err != nil {
			return archive.View{}, err
		}
	}
	zone, cached := a.zones.Load(settings.Timezone)
	if !cached {
		if zone, err = dates.Zone(settings.Timezone); err != nil {
			return archive.View{}, err
		}
		a.zones.Store(settings.Timezone, zone)
	}
	view := archive.View{
		Zone: zone.(*time.Location), Language: settings.Language, Country: settings.DefaultCountry, Allow: settings.ReadAllow, KeptFrom: settings.KeptFrom(a.Now()),
	}
	if !settings.KeepDeleted {
		view.EndedBy = a.Now()
	}
	return view, nil
}

// Read calls read with a snapshot of what the settings allow to be read.
func (a *Account) Read(ctx context.Context, read func(*archive.Reader) error) error {
	view, err := a.View()
	if err != nil {
		return err
	}
	return a.Archive.Read(ctx, view, read)
}

// ReadAll is [Account.Read] without read_allow, for what is not shown to an assistant.
func (a *Account) ReadAll(ctx context.Context, read func(*archive.Reader) error) error {
	view, err := a.View()
	if err != nil {
		return err
	}
	view.Allow = nil
	return a.Archive.Read(ctx, view, read)
}

// Period reads a period as of a moment, in the account's zone. No text means all time.
func (a *Account) Period(text string, now time.Time) (domain.Period, error) {
	view, err := a.View()
	if err != nil || strings.TrimSpace(text) == "" {
		return domain.Period{}, err
	}
	return dates.Parse(text, now.In(view.Zone))
}

// Set changes a setting. In a list of chats or people, names and numbers become IDs.
func (a *Account) Set(ctx context.Context, key, value string, by profile.Authority) error {
	if profile.IsChatList(key) || profile.IsPersonList(key) {
		read := a.Read
		if by == profile.ByOwner {
			read = a.ReadAll
		}
		var ids []string
		err := read(ctx, func(r *archive.Reader) error {
			for selector := range strings.SplitSeq(value, ",") {
				if strings.TrimSpace(selector) == "" {
					continue
				}
				id, err := listedID(r, key, selector)
				if err != nil {
					return err
				}
				ids = append(ids, id)
			}
			return nil
		})
		if err != nil {
			return err
		}
		value = strings.Join(ids, ",")
	}
	return a.Profile.Set(ctx, key, value, by)
}

func listedID(r *archive.Reader, key, selector string) (string, error) {
	if profile.IsPersonList(key) {
		person, err := r.Person(selector)
		return string(person.ID), err
	}
	chat, err := r.Chat(selector)
	return string(chat.ID), err
}

// Effective lists every setting, or the one named, with what an empty zone or country comes to.
func (a *Account) Effective(ctx context.Context, key string) ([]profile.Setting, error) {
	settings, err := a.Settings()
	if err != nil {
		return nil, err
	}
	err = a.Read(ctx, func(r *archive.Reader) error {
		settings.Timezone, settings.DefaultCountry = r.Zone().String(), r.Country()
		return nil
	})
	if err != nil {
		return nil, err
	}
	return settings.List(key)
}
