package whatsapp

import (
	"context"
	"slices"
	"time"

	"go.mau.fi/whatsmeow/store"

	"wamcp/domain/database"
	"wamcp/domain/whatsapp/inbound"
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

// PutBufferedEvent keeps a decrypted message until it is in the archive, since its ciphertext cannot be opened twice.
// What is view-once in it is left out, as the archive would leave it out.
func (b watchedBuffer) PutBufferedEvent(ctx context.Context, hash [32]byte, plaintext []byte, serverTime time.Time) error {
	// The last byte tells how many bytes of padding follow the protobuf.
	if size := len(plaintext); size > 0 && int(plaintext[size-1]) <= size {
		end := size - int(plaintext[size-1])
		plaintext = slices.Concat(inbound.WithoutViewOnce(plaintext[:end]), plaintext[end:])
	}
	return b.EventBuffer.PutBufferedEvent(ctx, hash, plaintext, serverTime)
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
