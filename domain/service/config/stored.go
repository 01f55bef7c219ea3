package config

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"wamcp/domain/settings"
	"wamcp/domain/store/records"
)

// ErrChanged refuses a change that was decided on a setting which is no longer so.
var ErrChanged = errors.New("the setting has changed meanwhile")

// Version stands for a setting as somebody saw it.
type Version string

// Stored is the settings as they are kept, without a process's options. It is for the owner alone, as are the changes in this file.
type Stored struct{ settings.Settings }

// Stored reads the settings.
func (s *Service) Stored() (Stored, error) {
	current, err := s.store.Settings()
	return Stored{current}, err
}

// Value is a setting as text. It is empty for a key that is no setting's.
func (s Stored) Value(key string) string {
	found, err := s.List(key)
	if err != nil || key == "" {
		return ""
	}
	return found[0].Value
}

// OwnersValue is a setting as the owner last set it, whatever tools have done to it since.
func (s Stored) OwnersValue(key string) string {
	if changes := s.ToolChanges.Of(key); len(changes) > 0 {
		return changes[0].Old
	}
	return s.Value(key)
}

// Version is that of a setting now.
func (s Stored) Version(key string) Version {
	sum := sha256.Sum256([]byte(s.Value(key) + "\n" + s.OwnersValue(key)))
	return Version(fmt.Sprintf("%x", sum[:8]))
}

// Replace gives a value to a setting that is still as it was seen. One that has got that value meanwhile is left as it is.
func (s *Service) Replace(ctx context.Context, key string, seen Version, value string) error {
	return s.store.Change(ctx, key, func(current settings.Settings) (string, error) {
		switch stored := (Stored{current}); {
		case stored.Version(key) == seen:
			return value, nil
		case stored.Value(key) == value:
			return "", records.SkipWrite
		}
		return "", ErrChanged
	})
}

// UndoTools gives a setting that is still as it was seen the owner's value again.
func (s *Service) UndoTools(ctx context.Context, key string, seen Version) error {
	return s.settle(ctx, key, seen, Stored.OwnersValue)
}

// KeepTools makes the value that tools gave to a setting the owner's own, if it is still as it was seen.
func (s *Service) KeepTools(ctx context.Context, key string, seen Version) error {
	return s.settle(ctx, key, seen, Stored.Value)
}

func (s *Service) settle(ctx context.Context, key string, seen Version, value func(Stored, string) string) error {
	return s.store.Change(ctx, key, func(current settings.Settings) (string, error) {
		stored := Stored{current}
		if stored.Version(key) != seen || len(stored.ToolChanges.Of(key)) == 0 {
			return "", ErrChanged
		}
		return value(stored, key), nil
	})
}
