// Package records stores versioned JSON records: one in a [File], or many in a [Dir].
//
// Any number of processes, of this release or an older one, may use the same records at once. A write replaces
// a record whole, so reading takes no lock. A record of a newer format is refused and left as it is.
package records

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"wamcp/domain"
	"wamcp/domain/store/files"
	"wamcp/domain/store/locks"
)

// SkipWrite is returned by the function given to Update, to end the update without a write and without an error.
var SkipWrite = errors.New("the record is unchanged") //nolint:staticcheck // a signal, like fs.SkipDir

// Format describes a kind of record. The record's own type has the "version" member, and its writer sets it.
type Format struct {
	// Name is what an error calls one record, such as "that job".
	Name string
	// Version is the newest that this release reads.
	Version int
}

// File is the place of one record.
type File[T any] struct {
	Format
	Path string
	// Lock is the file whose lock Update holds.
	Lock string
	// Decode, if set, replaces [json.Unmarshal].
	Decode func(data []byte) (T, error)
	// Check, if set, sees the outcome of every read but that of a newer format, and its error is the one returned.
	// It can validate the record, fill in one that is missing, or reword a failure.
	Check func(record *T, err error) error
}

// Get reads the record. Without a Check, a missing one is [io/fs.ErrNotExist].
func (f File[T]) Get() (*T, error) {
	record := new(T)
	data, err := files.ReadText(f.Path)
	if err == nil {
		// The version is read apart, because the rest of a newer record may not fit T.
		var header struct{ Version int }
		if json.Unmarshal(data, &header) == nil && header.Version > f.Version {
			return nil, domain.NewerFormat(f.Name, header.Version, f.Version)
		}
		err = f.decode(data, record)
	}
	if f.Check != nil {
		err = f.Check(record, err)
	}
	if err != nil {
		return nil, err
	}
	return record, nil
}

func (f File[T]) decode(data []byte, record *T) (err error) {
	if f.Decode != nil {
		*record, err = f.Decode(data)
		return err
	}
	if err := json.Unmarshal(data, record); err != nil {
		return fmt.Errorf("%s is damaged: %w", filepath.Base(f.Path), err)
	}
	return nil
}

// Put writes the record durably. It takes no lock.
func (f File[T]) Put(record *T) error { return files.WriteJSON(f.Path, record) }

// Update reads the record, calls change and writes the result, all under the lock. If change fails, nothing is written.
func (f File[T]) Update(ctx context.Context, change func(*T) error) error {
	return locks.Hold(ctx, f.Lock, func() error {
		record, err := f.Get()
		if err != nil {
			return err
		}
		switch err := change(record); {
		case errors.Is(err, SkipWrite):
			return nil
		case err != nil:
			return err
		}
		return f.Put(record)
	})
}
