package connection

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"wamcp/domain"
	"wamcp/domain/waits"
	"wamcp/domain/whatsapp"
)

// Answer is the outcome of asking the phone for older messages.
type Answer string

// The answers.
const (
	Answered Answer = "answered" // and whatever it sent is in the archive
	Denied   Answer = "denied"
	Silent   Answer = "silent"
)

// backfill is a request for older messages that waits for its answer.
type backfill struct {
	id     string
	anchor domain.Anchor
	// known holds all of the chat's addresses, any of which the answer may use.
	known  []domain.Address
	answer chan Answer
}

// backfills allows one request at a time, since an answer need not name its request.
type backfills struct {
	turn    chan struct{}
	current atomic.Pointer[backfill]
}

// answeredBy returns the open request if a blob answers it.
func (b *backfills) answeredBy(blob domain.HistoryBlob, history *domain.History) *backfill {
	open := b.current.Load()
	if open == nil || blob.Request == open.id {
		return open
	}
	fits := func(chat domain.HistoryChat) bool {
		return slices.Contains(open.known, chat.Chat) && !chat.Newest.After(open.anchor.Time)
	}
	if blob.Request == "" && (history.Denied || blob.Kind == domain.HistoryOnDemand && slices.ContainsFunc(history.Chats, fits)) {
		return open
	}
	return nil
}

func (b *backfill) deliver(history *domain.History) {
	answer := Answered
	if history.Denied || slices.ContainsFunc(history.Chats, func(chat domain.HistoryChat) bool { return chat.Denied }) {
		answer = Denied
	}
	waits.Offer(b.answer, answer)
}

// HistoryRequest asks for the page of messages before an anchor.
type HistoryRequest struct {
	Anchor domain.Anchor
	// Addresses are all that the chat has.
	Addresses []domain.Address
	// Timeout is how long the phone is given.
	Timeout time.Duration `json:"Patience"`
	// Paced spaces the request from others like it. It is for work that goes through many chats.
	Paced bool
}

// longestHistoryPause is the longest pause after a 429 that a request waits out.
const longestHistoryPause = time.Minute

var historyOp = define("history", func(ctx context.Context, l *leader, request HistoryRequest) (Answer, error) {
	kind := historyPages
	if request.Paced {
		kind = pacedHistoryPages
	}
	// The wait comes first, so that it holds up no other request.
	if err := l.pace.await(ctx, kind, longestHistoryPause); err != nil {
		return "", err
	}
	if err := waits.Put(ctx, l.backfills.turn, struct{}{}); err != nil {
		return "", err
	}
	defer func() { <-l.backfills.turn }()
	session, err := l.online()
	if err != nil {
		return "", err
	}
	open := &backfill{id: whatsapp.NewMessageID(), anchor: request.Anchor, known: request.Addresses, answer: make(chan Answer, 1)}
	l.backfills.current.Store(open)
	defer l.backfills.current.Store(nil)
	waiting, cancel := context.WithTimeout(ctx, request.Timeout)
	defer cancel()
	err = l.pace.query(waiting, historyPages, 0, func() error { return session.AskHistory(waiting, open.id, open.anchor) })
	if err != nil && waiting.Err() == nil {
		return "", err
	}
	select {
	case answer := <-open.answer:
		return answer, nil
	case <-session.Context().Done():
		return "", domain.State{Connection: domain.Connecting}.Err()
	case <-waiting.Done():
		return Silent, ctx.Err()
	}
})

// AskHistory asks the phone for older messages and waits until they are in the archive.
// After a 429 its error is [domain.RateLimited], and the next request waits for the pause to end.
func (c *Connection) AskHistory(ctx context.Context, request HistoryRequest) (Answer, error) {
	return historyOp.whenReady(ctx, c, request)
}
