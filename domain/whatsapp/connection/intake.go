package connection

import (
	"context"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/whatsapp"
	"wamcp/domain/whatsapp/internal/waits"
)

// retention is read for each batch, so that a changed setting applies at once.
func (l *leader) retention() (archive.WriteOptions, error) {
	settings, err := l.profile.Settings()
	return archive.WriteOptions{Inbox: l.inboxRules(settings.Inbox), KeepDeleted: settings.KeepDeleted, KeptFrom: settings.KeptFrom(time.Now())}, err
}

// store commits what has arrived. WhatsApp gets its acknowledgement only afterwards.
func (l *leader) store(ctx context.Context, session *whatsapp.Session, batch domain.Batch) error {
	keep, err := l.retention()
	if err != nil {
		return err
	}
	if err := l.archive.Apply(ctx, batch, keep); err != nil {
		return err
	}
	if batch.History != nil && batch.History.Denied { // a refusal has no blob
		if ask := l.asks.current.Load(); ask != nil {
			ask.deliver(batch.History)
		}
	}
	if len(batch.Bundles) > 0 {
		waits.Wake(l.bundles)
	}
	if len(batch.Blobs) > 0 {
		waits.Wake(l.blobs)
	}
	return l.followUp(ctx, session, keep)
}

// followUp does what a commit has made possible. It works from the archive, so that
// whatever a crash leaves undone is done after the next commit.
func (l *leader) followUp(ctx context.Context, session *whatsapp.Session, keep archive.WriteOptions) error {
	if err := l.archive.Unseal(ctx, session.Unseal, keep); err != nil {
		return err
	}
	return l.archive.SweepFiles(ctx, l.profile.RemoveMedia)
}
