package connection

import (
	"context"
	"errors"
	"os"
	"time"

	"wamcp/domain"
	"wamcp/domain/whatsapp"
)

// Download asks for an attachment.
type Download struct {
	domain.File
	// Path is the existing file to fill, with at most Limit bytes.
	Path  string
	Limit int64
	// Origins and Timeout are for asking the phone, if the file has expired.
	Origins []domain.PhoneKey
	Timeout time.Duration `json:"Patience"`
}

var downloadOp = defineOnline("download", 0, func(ctx context.Context, l *leader, session *whatsapp.Session, d Download) (none, error) {
	if err := d.fetchInto(ctx, session, d.Ticket); !errors.Is(err, whatsapp.ErrExpired) {
		return none{}, err
	}
	renewed, err := session.AskUpload(ctx, d.Ticket, d.Origins, d.Timeout)
	if err != nil {
		return none{}, err
	}
	if err := l.archive.RenewTicket(ctx, d.File, renewed); err != nil {
		return none{}, err
	}
	if err := d.fetchInto(ctx, session, renewed); !errors.Is(err, whatsapp.ErrExpired) {
		return none{}, err
	}
	return none{}, domain.Errorf(domain.MediaUnavailable, "the phone uploaded the file again, but WhatsApp's servers do not give it").WithHint("Try again later.")
})

func (d Download) fetchInto(ctx context.Context, session *whatsapp.Session, ticket []byte) error {
	file, err := os.OpenFile(d.Path, os.O_RDWR|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := session.Download(ctx, ticket, file, d.Limit); err != nil {
		return err
	}
	return file.Sync()
}

// Download fetches an attachment. The new place of one that the phone uploads again is kept in the archive.
func (c *Connection) Download(ctx context.Context, d Download) error {
	_, err := downloadOp.whenReady(ctx, c, d)
	return err
}
