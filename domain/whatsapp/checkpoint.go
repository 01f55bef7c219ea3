package whatsapp

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"go.mau.fi/whatsmeow"
	wabin "go.mau.fi/whatsmeow/binary"
	"go.mau.fi/whatsmeow/types"

	"wamcp/domain/waits"
)

const (
	// fewStanzas is well below the number of unacknowledged stanzas at which a server holds the next ones back.
	fewStanzas = 20
	// markerCount marks the offline preview that a pong is turned into. No real one has a negative count.
	markerCount = -1
)

// checkpoints finds the time up to which everything has been stored. A connection that looks open proves nothing:
// the socket may be dead, or stanzas may be waiting their turn.
//
// A checkpoint is a ping. Its pong comes behind all that WhatsApp sent before, and is then put in the queue in which
// whatsmeow handles stanzas one at a time. When it comes out, all that was sent before the ping is stored.
type checkpoints struct {
	wanted   chan struct{}
	answered chan arrivals
	passed   chan struct{}

	mu     sync.Mutex
	pingID string
	// sincePong is what has come since the last pong.
	sincePong arrivals
	// storedUpTo is when the last ping that passed was sent. moved is closed when it changes.
	storedUpTo time.Time
	moved      chan struct{}
	// began is when the checkpoint under way began, or zero.
	began time.Time
}

// arrivals is what came between two pongs.
type arrivals struct {
	stanzas int
	// acks are to be sent once those stanzas are stored.
	acks []wabin.Node
}

func newCheckpoints() *checkpoints {
	return &checkpoints{wanted: make(chan struct{}, 1), answered: make(chan arrivals, 1), passed: make(chan struct{}, 1), moved: make(chan struct{})}
}

// StoredUpTo is the last moment up to which this session is known to have stored everything, or zero.
// It is by WhatsApp's clock, and means nothing before [Session.CaughtUp].
func (s *Session) StoredUpTo() time.Time {
	s.checkpoints.mu.Lock()
	defer s.checkpoints.mu.Unlock()
	if s.checkpoints.storedUpTo.IsZero() {
		return time.Time{}
	}
	return s.TimeAt(s.checkpoints.storedUpTo)
}

// AwaitStored reports whether all that WhatsApp had for us at the time of the call is stored. It waits until the
// checkpoint under way has lasted for timeout, so during a long backlog only the first callers wait.
func (s *Session) AwaitStored(ctx context.Context, timeout time.Duration) bool {
	c, asked := s.checkpoints, time.Now()
	waits.Wake(c.wanted)
	c.mu.Lock()
	if !c.began.IsZero() {
		timeout -= asked.Sub(c.began)
	}
	c.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	defer context.AfterFunc(s.ctx, cancel)()
	for {
		c.mu.Lock()
		stored, moved := !c.storedUpTo.Before(asked), c.moved
		c.mu.Unlock()
		if stored || !waits.For(ctx, moved) {
			return stored
		}
	}
}

// observe takes each stanza from the session's [tap].
func (c *checkpoints) observe(stanza *wabin.Node) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if ack, retagged := retagStatus(stanza); retagged {
		c.sincePong.acks = append(c.sincePong.acks, ack)
		waits.Wake(c.wanted)
	}
	switch {
	case stanza.Tag != "iq" && stanza.Tag != "ack":
		c.sincePong.stanzas++
	case c.pingID != "" && stanza.Attrs["id"] == c.pingID:
		c.answered <- c.sincePong
		c.pingID, c.sincePong = "", arrivals{}
		// whatsmeow raises an event for this and does nothing else.
		preview := wabin.Node{Tag: "offline_preview", Attrs: wabin.Attrs{"count": strconv.Itoa(markerCount)}}
		*stanza = wabin.Node{Tag: "ib", Content: []wabin.Node{preview}}
	}
}

// runCheckpoints makes a checkpoint whenever one is wanted, until the session ends.
func (s *Session) runCheckpoints() {
	for waits.For(s.ctx, s.checkpoints.wanted) {
		if err := s.checkpoint(); err != nil {
			s.End(Dropped(err))
			return
		}
	}
}

func (s *Session) checkpoint() error {
	c := s.checkpoints
	c.mu.Lock()
	c.began = time.Now()
	c.mu.Unlock()
	for {
		sent := time.Now()
		stanzas, err := s.pingThroughQueue()
		if err != nil {
			return err
		}
		// After many, the pong may have overtaken stanzas that the server held back,
		// or that whatsmeow set aside because its queue was full.
		if stanzas >= fewStanzas {
			continue
		}
		c.mu.Lock()
		close(c.moved)
		c.storedUpTo = sent
		c.moved = make(chan struct{})
		c.began = time.Time{}
		c.mu.Unlock()
		return nil
	}
}

// pingThroughQueue returns once a pong has passed the queue, with the number of stanzas that came since the last one.
func (s *Session) pingThroughQueue() (stanzas int, err error) {
	c := s.checkpoints
	wire := internalsOf(s.client)
	id := wire.GenerateRequestID()
	c.mu.Lock()
	c.pingID = id
	c.mu.Unlock()
	if err := wire.SendNode(s.ctx, wabin.Node{Tag: "iq", Attrs: wabin.Attrs{"id": id, "xmlns": "w:p", "type": "get", "to": types.ServerJID}}); err != nil {
		return 0, err
	}
	var before arrivals
	select {
	case before = <-c.answered:
	case <-time.After(whatsmeow.KeepAliveResponseDeadline):
		return 0, errors.New("a ping got no answer")
	case <-s.ctx.Done():
		return 0, s.ctx.Err()
	}
	if !waits.For(s.ctx, c.passed) {
		return 0, s.ctx.Err()
	}
	// whatsmeow's queue goes on without a stanza that has taken five minutes.
	s.storing.Lock()
	s.storing.Unlock() //nolint:staticcheck // waits for those under way
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	for _, ack := range before.acks {
		if err := wire.SendNode(s.ctx, ack); err != nil {
			return 0, err
		}
	}
	return before.stanzas, nil
}

// retagStatus turns a person's <status>, which whatsmeow would acknowledge and drop, into the <message> that it is
// in all but its tag. WhatsApp still wants an ack of the class that it sent, which retagStatus returns.
func retagStatus(stanza *wabin.Node) (ack wabin.Node, retagged bool) {
	from, _ := stanza.Attrs["from"].(types.JID)
	if stanza.Tag != "status" || from.Server == types.NewsletterServer {
		return ack, false
	}
	ack = wabin.Node{Tag: "ack", Attrs: wabin.Attrs{"class": stanza.Tag, "to": from}}
	for _, name := range []string{"id", "participant", "recipient", "type"} {
		if value, ok := stanza.Attrs[name]; ok {
			ack.Attrs[name] = value
		}
	}
	stanza.Tag = "message"
	return ack, true
}

// clock tells the time as WhatsApp does. Messages are dated by WhatsApp's clock, so evidence
// dated by a computer's clock that is ahead would cover messages not yet written.
type clock struct {
	dialled time.Time
	// offset is the [time.Duration] to add to the computer's time.
	offset atomic.Int64
}

// set reads the time from the stanza that ends a login. That was written between the dialling and now,
// so the computer's clock is believed unless it lies outside.
func (c *clock) set(stanza *wabin.Node) {
	if stanza.Tag != "success" {
		return
	}
	stated, ok := stanza.AttrGetter().GetUnixTime("t", false)
	if now := time.Now(); ok && !stated.IsZero() && (stated.Unix() < c.dialled.Unix() || stated.After(now)) {
		c.offset.Store(int64(stated.Sub(now)))
	}
}

// ClockOffset is how far WhatsApp's clock is ahead of the computer's. It means nothing before [Session.LoggedIn].
func (s *Session) ClockOffset() time.Duration { return time.Duration(s.clock.offset.Load()) }

// TimeAt is WhatsApp's time at a reading of [time.Now], or earlier if the computer has slept or its clock was set since the login.
func (s *Session) TimeAt(local time.Time) time.Time {
	passed := min(local.Sub(s.clock.dialled), local.Round(0).Sub(s.clock.dialled))
	return s.clock.dialled.Round(0).Add(passed + s.ClockOffset())
}
