package actions

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"wamcp/domain"
)

// freeze keeps what write gives as the action's own copy, and returns its path.
func (p *plan) freeze(write func(io.Writer) error) (string, error) {
	path := p.ledger.path(p.record.ID, frozenFile)
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return "", err
	}
	if err := write(file); err != nil {
		file.Close()
		return "", err
	}
	return path, errors.Join(file.Sync(), file.Close())
}

func hashFile(path string) (sum []byte, size int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	hash := sha256.New()
	size, err = io.Copy(hash, file)
	return hash.Sum(nil), size, err
}

// sweepFrozen removes the copies of actions that nobody came back to, and of preparations that were killed.
// What it fails to remove, the next preparation tries again.
func (l *Ledger) sweepFrozen(ctx context.Context) {
	entries, _ := os.ReadDir(l.cfg.Profile.Actions())
	for _, entry := range entries {
		name, isFrozen := strings.CutSuffix(entry.Name(), frozenFile)
		if !isFrozen {
			continue
		}
		r, err := l.update(ctx, domain.ActionID(name), unchanged)
		info, statErr := entry.Info()
		if err == nil && r.Status != Pending || domain.HasCode(err, domain.NotFound) && statErr == nil && time.Since(info.ModTime()) > time.Hour {
			os.Remove(filepath.Join(l.cfg.Profile.Actions(), entry.Name()))
		}
	}
}
