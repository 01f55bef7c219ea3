package account

import (
	"context"
	"slices"

	"wamcp/domain"
	"wamcp/domain/archive"
	"wamcp/domain/profile"
)

// Shown is content on its way to an assistant, named by its chats or by its messages.
type Shown struct {
	Chats    []domain.ChatID
	Messages []domain.MessageID
	// Unknown is set for content whose chat cannot be told.
	Unknown bool
}

// NoteShown records a read, and must be called before the content leaves.
// It never fails: a read that cannot be recorded counts as having read everything.
func (a *Account) NoteShown(ctx context.Context, shown Shown) {
	isEmpty := len(shown.Chats) == 0 && len(shown.Messages) == 0 && !shown.Unknown
	// Reading leaves a backup as it is. Nothing can be sent from one.
	if !isEmpty && a.Profile.IsBackup() {
		return
	}
	defer a.markUnrecorded()
	chats := shown.Chats
	if len(shown.Messages) > 0 {
		// The content may leave even though the call has run out of time.
		err := a.Archive.Read(context.WithoutCancel(ctx), archive.View{}, func(r *archive.Reader) error {
			found, all := r.ChatsOf(shown.Messages)
			chats = slices.Concat(chats, found)
			shown.Unknown = shown.Unknown || !all
			return nil
		})
		shown.Unknown = shown.Unknown || err != nil
	}
	if len(chats) > 0 {
		if err := a.Profile.NoteReads(chats, a.Now()); err != nil {
			a.Log.Warn("a read was not recorded, so every chat counts as read", "error", err)
			shown.Unknown = true
		}
	}
	if shown.Unknown {
		a.unrecorded.Add(1)
	}
}

// Reads says which chats an assistant was shown in the last 24 hours, by any process.
func (a *Account) Reads() profile.Reads {
	marked := a.markUnrecorded()
	reads := a.Profile.Reads(a.Now())
	reads.Everything = reads.Everything || !marked
	return reads
}

// markUnrecorded tells the other processes of any read that is not in the record, and reports
// whether they now know. If they do not, the next call tries again.
func (a *Account) markUnrecorded() bool {
	n := a.unrecorded.Load()
	if n == 0 {
		return true
	}
	if a.Profile.NoteEverythingRead(a.Now()) != nil {
		return false
	}
	a.unrecorded.CompareAndSwap(n, 0)
	return true
}
