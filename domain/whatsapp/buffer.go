package whatsapp

import (
	"context"

	"go.mau.fi/whatsmeow/store"

	"wamcp/domain/database"
)

// watchedBuffer ends the session when the key store fails in the middle of decrypting. whatsmeow
// takes any error there for a bad message and acknowledges it, unless its context has ended.
type watchedBuffer struct {
	store.EventBuffer
	session *Session
}

func (b watchedBuffer) GetBufferedEvent(ctx context.Context, hash [32]byte) (*store.BufferedEvent, error) {
	event, err := b.EventBuffer.GetBufferedEvent(ctx, hash)
	return event, b.watch(err)
}

func (b watchedBuffer) DoDecryptionTxn(ctx context.Context, decrypt func(context.Context) error) error {
	return b.watch(b.EventBuffer.DoDecryptionTxn(ctx, decrypt))
}

func (b watchedBuffer) watch(err error) error {
	if database.IsFailure(err) {
		b.session.End(StorageFailure(err))
	}
	return err
}
