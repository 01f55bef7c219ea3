// Package shown remembers which chats an assistant has been shown, so that a send can be judged by what it may carry.
package shown

import (
	"context"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
)

// Archive tells which chats some messages are in.
type Archive interface {
	Read(ctx context.Context, view archive.View, read func(*archive.Reader) error) error
}

// Log is the record of reads that all of a profile's processes share. It is safe for concurrent use.
type Log struct {
	profile profile.Profile
	archive Archive
	now     func() time.Time
	log     *slog.Logger
	// unrecorded counts the reads that other processes do not know of yet.
	unrecorded atomic.Int64
}

// NewLog returns the log of a profile.
func NewLog(p profile.Profile, a Archive, now func() time.Time, log *slog.Logger) *Log {
	return &Log{profile: p, archive: a, now: now, log: log}
}

// Content is what is on its way to an assistant, named by its chats or by its messages.
type Content struct {
	Chats    []domain.ChatID
	Messages []domain.MessageID
	// Unknown is set for content whose chat is not known.
	Unknown bool
}

// Note records a read, and must be called before the content leaves.
// It never fails: a read that cannot be recorded counts as having read everything.
func (l *Log) Note(ctx context.Context, shown Content) {
	isEmpty := len(shown.Chats) == 0 && len(shown.Messages) == 0 && !shown.Unknown
	// Reading leaves a backup as it is. Nothing can be sent from one.
	if !isEmpty && l.profile.IsBackup() {
		return
	}
	defer l.Flush()
	if len(shown.Messages) > 0 {
		// The content may leave even though the call has run out of time.
		err := l.archive.Read(context.WithoutCancel(ctx), archive.Unrestricted, func(r *archive.Reader) error {
			found, all := r.ChatsOf(shown.Messages)
			shown.Chats = slices.Concat(shown.Chats, found)
			shown.Unknown = shown.Unknown || !all
			return nil
		})
		shown.Unknown = shown.Unknown || err != nil
	}
	if len(shown.Chats) > 0 {
		if err := l.profile.NoteReads(shown.Chats, l.now()); err != nil {
			l.log.Warn("a read was not recorded, so every chat counts as read", "error", err)
			shown.Unknown = true
		}
	}
	if shown.Unknown {
		l.unrecorded.Add(1)
	}
}

// Reads says which chats an assistant was shown in the last 24 hours, by any process.
func (l *Log) Reads() profile.Reads {
	marked := l.Flush()
	reads := l.profile.Reads(l.now())
	reads.Everything = reads.Everything || !marked
	return reads
}

// Flush tells the other processes of any read that is not in the record, and reports
// whether they now know. If they do not, the next call tries again.
func (l *Log) Flush() bool {
	n := l.unrecorded.Load()
	if n == 0 {
		return true
	}
	if l.profile.NoteEverythingRead(l.now()) != nil {
		return false
	}
	l.unrecorded.CompareAndSwap(n, 0)
	return true
}
