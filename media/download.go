package media

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"wamcp/domain"
	"wamcp/domain/policy"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/files"
	"wamcp/domain/whatsapp/connection"
)

const downloadTimeout = 15 * time.Minute

// DownloadLimit is the size of the largest attachment that is fetched.
func DownloadLimit(rules policy.Policy) int64 { return min(MaxBytes, int64(rules.MediaQuotaMB)<<20) }

// download saves an attachment at path, and returns its size.
func (l *Library) download(ctx context.Context, a attachment, path string) (size int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	rules, err := l.cfg.Gate.Policy(ctx)
	if err != nil {
		return 0, err
	}
	quota := int64(rules.MediaQuotaMB) << 20
	limit := DownloadLimit(rules)
	if a.Media.Bytes > limit {
		return 0, domain.Errorf(domain.TooLarge, "the file is said to have %d bytes, and the limit is %d", a.Media.Bytes, limit).
			WithHint("Open it on the phone. The limit is 2 GiB, or the setting media_quota_mb if that is lower.")
	}
	pending, err := os.CreateTemp(l.cfg.Profile.Media(), scratchPrefix)
	if err != nil {
		return 0, err
	}
	defer os.Remove(pending.Name())
	if err := pending.Close(); err != nil {
		return 0, err
	}
	err = l.cfg.Connection.Download(ctx, connection.Download{
		File: a.source, Path: pending.Name(), Limit: cmp.Or(a.Media.Bytes, limit), Origins: a.phoneKeys, Timeout: rules.BackfillTimeout,
	})
	if err != nil {
		return 0, err
	}
	if size, err = verify(pending.Name(), a.source.SHA256); err != nil {
		return 0, err
	}
	if err := l.makeRoom(ctx, size, quota); err != nil {
		return 0, err
	}
	if err := place(pending.Name(), path); err != nil {
		return 0, err
	}
	if uses, _, err := l.usesOf(ctx, a.source.SHA256); err != nil || uses > 0 {
		return size, err
	}
	// The message was deleted during the download.
	return size, cmp.Or(os.RemoveAll(filepath.Dir(path)), errNoFile(domain.Message{Deleted: true}))
}

// place moves a download into the library. An existing folder may hold an imported file, so it gets no fetchedMarker.
func place(pending, path string) error {
	dir := filepath.Dir(path)
	err := os.Mkdir(dir, 0o700)
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, fetchedMarker), nil, 0o600)
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return files.Rename(pending, path)
}

func (l *Library) usesOf(ctx context.Context, sha256 []byte) (all, imported int, err error) {
	err = l.cfg.Gate.ReadUnrestricted(ctx, func(r *archive.Reader) error {
		all, imported = r.FileUses(sha256)
		return nil
	})
	return all, imported, err
}
