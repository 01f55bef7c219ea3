package connection

import (
	"context"
	"errors"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

type sendRequest struct {
	Action     domain.ActionID
	Message    domain.Outgoing
	AckTimeout time.Duration
	// Deadline is when the caller stops waiting. It is by the wall clock, which goes on while the computer sleeps.
	Deadline time.Time
}

// allowed repeats the caller's checks in the leader, whose process may have been suspended since the caller made them.
func (l *leader) allowed(ctx context.Context, s sendRequest) error {
	if l.admit == nil {
		return errors.New("the process that holds the connection sends nothing")
	}
	if err := l.admit(ctx, s.Action); err != nil {
		return err
	}
	if !time.Now().Before(s.Deadline) {
		return errors.New("its time had run out")
	}
	return nil
}

var sendOp = define("send", func(ctx context.Context, l *leader, s sendRequest) (domain.Dispatch, error) {
	l.sending.RLock()
	defer l.sending.RUnlock()
	ctx = context.WithoutCancel(ctx)
	session, err := l.online()
	var opts archive.WriteOptions
	if err == nil {
		opts, err = l.writeOptions()
	}
	if err == nil {
		err = l.Archive.Hold(ctx, s.Message, time.Now())
	}
	switch {
	case errors.Is(err, archive.ErrAlreadyDispatched):
		return domain.Dispatch{Verdict: domain.InDoubt, Reason: err.Error()}, nil
	case err != nil:
		return domain.Dispatch{Verdict: domain.NotSent, Reason: domain.AsError(err).Message}, nil
	}
	waiting, cancel := context.WithTimeout(ctx, s.AckTimeout)
	defer cancel()
	result := session.Send(waiting, s.Message, func() error { return l.allowed(ctx, s) })
	if err := l.Archive.Resolve(ctx, s.Message.ID, result, opts); err != nil {
		l.Log.Error("a sent message was not archived", "error", err)
	}
	return result, nil
})

// Send makes one attempt to send a message, and completes it even if ctx ends.
// A message that WhatsApp acknowledges is in the archive when Send returns, and none is written later.
func (c *Connection) Send(ctx context.Context, action domain.ActionID, message domain.Outgoing, ackTimeout time.Duration) domain.Dispatch {
	deadline := time.Now().Add(ackTimeout + queryTimeout/2)
	ctx, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
	defer cancel()
	result, err := sendOp.call(ctx, c, sendRequest{action, message, ackTimeout, deadline.Round(0)})
	switch {
	case err == nil:
		return result
	case errors.Is(err, errNoLeader):
		return domain.Dispatch{Verdict: domain.NotSent, Reason: "the connection was lost just before sending"}
	case errors.Is(err, context.DeadlineExceeded):
		return domain.Dispatch{Verdict: domain.InDoubt, Reason: "the process that holds the connection did not answer in time; if it has not sent the message yet, it never will"}
	}
	return domain.Dispatch{Verdict: domain.InDoubt, Reason: "the process that holds the connection ended while sending"}
}
