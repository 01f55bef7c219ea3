package connection

import (
	"context"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/waits"
	"wamcp/domain/whatsapp"
)

// writeOptions is read for each batch, so that a changed setting applies at once.
func (l *leader) writeOptions() (archive.WriteOptions, error) {
	rules, err := l.Policies.Shared()
	return archive.WriteOptions{Inbox: l.InboxRules(rules.Inbox), KeepDeleted: rules.KeepDeleted, KeptFrom: rules.KeptFrom(rules.At)}, err
}

// store commits what has arrived. WhatsApp gets its acknowledgement only afterwards.
func (l *leader) store(ctx context.Context, session *whatsapp.Session, batch domain.Batch) error {
	opts, err := l.writeOptions()
	if err != nil {
		return err
	}
	if err := l.Archive.Apply(ctx, batch, opts); err != nil {
		return err
	}
	if batch.History != nil && batch.History.Denied { // a refusal has no blob
		if request := l.backfills.current.Load(); request != nil {
			request.deliver(batch.History)
		}
	}
	if len(batch.Bundles) > 0 {
		waits.Wake(l.bundles)
	}
	if len(batch.Blobs) > 0 {
		waits.Wake(l.blobs)
	}
	return l.afterCommit(ctx, session, opts)
}

// afterCommit opens sealed changes and removes deleted files. It works from the archive, so that
// whatever a crash leaves undone is done after the next commit.
func (l *leader) afterCommit(ctx context.Context, session *whatsapp.Session, opts archive.WriteOptions) error {
	if err := l.Archive.Unseal(ctx, session.Reader().Unseal, opts); err != nil {
		return err
	}
	// Windows keeps a file that is being read. The scrub tries again, so that is no reason to stop storing messages.
	if err := l.Archive.SweepFiles(ctx, l.Profile.RemoveMedia); err != nil && ctx.Err() == nil {
		l.Log.Warn("a deleted message's file was not removed yet", "error", err)
	}
	return nil
}
