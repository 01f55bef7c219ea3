package actions

import (
	"context"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// receipts lists what each recipient has confirmed of a sent message.
func (l *Ledger) receipts(ctx context.Context, id domain.MessageID) (receipts []domain.Receipt, err error) {
	if id == "" {
		return nil, nil
	}
	err = l.cfg.Gate.ReadUnrestricted(ctx, func(r *archive.Reader) error {
		message, err := r.FullMessage(id)
		receipts = message.Receipts
		return err
	})
	if domain.HasCode(err, domain.NotFound) {
		return nil, nil // the record outlives a message that has been pruned
	}
	return receipts, err
}
