package actions

import (
	"context"
	"slices"

	"wamcp/domain"
)

// staged is what a dispatch needs besides the record.
type staged struct {
	upload  *domain.Upload
	removal []int64
	viewers []domain.AddressPair
}

// sharedStateActs are written to a log that the owner's devices share.
var sharedStateActs = []domain.Act{domain.ActMute, domain.ActUnmute, domain.ActDeleteForMe, domain.ActClearChat, domain.ActDeleteChat}

// stage does, before the claim, whatever can fail with nothing sent. It may be repeated.
func (l *Ledger) stage(ctx context.Context, r *record) (staged, error) {
	var s staged
	// A dispatch writes to the archive first, and would fail for good if it could not.
	err := l.cfg.Archive.AwaitWritable(ctx)
	if err == nil {
		s, err = l.gather(ctx, r)
	}
	if err == nil {
		err = l.catchUp(ctx, r)
	}
	// Whoever won the claim meanwhile has removed the frozen copy. Their outcome is the answer, since an error invites a second send.
	if err != nil {
		if now, readErr := l.read(r.ID); readErr == nil && now.Status != Pending {
			return s, nil
		}
	}
	return s, err
}

func (l *Ledger) gather(ctx context.Context, r *record) (s staged, err error) {
	if r.Removes != nil {
		if s.removal, err = l.frozenRemoval(r); err != nil {
			return s, err
		}
	}
	if r.isLocal() {
		_, err = l.checkExports(ctx, r, s.removal)
		return s, err
	}
	connection := l.cfg.Connection
	if slices.Contains(sharedStateActs, r.Message.Act) {
		return s, connection.CatchUpChatState(ctx)
	}
	if r.Message.File != nil {
		if s.upload, err = l.upload(ctx, r); err != nil {
			return s, err
		}
	}
	// These follow the upload, which can take long, so that they still hold at the claim.
	switch out := r.Message; {
	case out.To == domain.StatusAddress:
		s.viewers, err = l.viewers(ctx, r)
		return s, err
	case out.To.Kind() == domain.GroupChat && out.IsMessage():
		return s, connection.ReadyGroup(ctx, out)
	}
	return s, connection.Ready(ctx)
}

func (l *Ledger) upload(ctx context.Context, r *record) (*domain.Upload, error) {
	frozen, err := l.openFrozen(r.ID, r.Message.File.SHA256)
	if err != nil {
		return nil, err
	}
	frozen.Close()
	upload, err := l.cfg.Connection.Upload(ctx, *r.Message.File, frozen.Name())
	return &upload, err
}

// message is r's message with its viewers and its upload, whose key never enters the record.
func (s staged) message(r *record) domain.Outgoing {
	message := r.Message
	message.Audience = s.viewers
	if message.File != nil {
		file := *message.File
		file.Upload, message.File = s.upload, &file
	}
	return message
}
