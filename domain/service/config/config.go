// Package config shows and changes the settings.
package config

import (
	"context"
	"strings"

	"wamcp/domain/settings"
	"wamcp/domain/store/archive"
)

// Store keeps the settings.
type Store interface {
	Set(ctx context.Context, key, value string, by settings.Authority) error
	Settings() (settings.Settings, error)
	Change(ctx context.Context, key string, decide func(settings.Settings) (string, error)) error
}

// Service is a profile's settings.
type Service struct {
	gate  archive.Gate
	store Store
}

// New returns a Service that finds chats and people through gate.
func New(gate archive.Gate, store Store) *Service { return &Service{gate, store} }

// Set changes a setting. In a list of chats or people, names and numbers become IDs.
func (s *Service) Set(ctx context.Context, key, value string, by settings.Authority) error {
	if settings.IsChatList(key) || settings.IsPersonList(key) {
		read := s.gate.Read
		if by == settings.ByOwner {
			read = s.gate.ReadUnrestricted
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
	return s.store.Set(ctx, key, value, by)
}

func listedID(r *archive.Reader, key, selector string) (string, error) {
	if settings.IsPersonList(key) {
		person, err := r.Person(selector)
		return string(person.ID), err
	}
	chat, err := r.Chat(selector)
	return string(chat.ID), err
}

// Effective lists every setting, or the one named, with the zone and the country in use in place of empty ones.
func (s *Service) Effective(ctx context.Context, key string) ([]settings.Setting, error) {
	rules, err := s.gate.Policy(ctx)
	if err != nil {
		return nil, err
	}
	err = s.gate.Read(ctx, func(r *archive.Reader) error {
		rules.Timezone, rules.DefaultCountry = r.Zone().String(), r.Country()
		return nil
	})
	if err != nil {
		return nil, err
	}
	return rules.List(key)
}
