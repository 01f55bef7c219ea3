package whatsapp

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"wamcp/domain"
	"wamcp/domain/store/sqlite"
)

// ForgetNames removes a person's names from the key store at path, if there is one. Any process may call it.
// The keys for writing to them stay, under their addresses.
func ForgetNames(ctx context.Context, path string, addresses []domain.Address) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	db, err := sqlite.OpenForWriting(path)
	if err != nil {
		return err
	}
	defer db.Close()
	for _, address := range addresses {
		if _, err := db.ExecContext(ctx, `DELETE FROM whatsmeow_contacts WHERE their_jid = ?`, address); err != nil {
			return err
		}
	}
	_, err = db.ExecContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`)
	return err
}
