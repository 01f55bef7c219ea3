package link

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"wamcp/domain"
)

// Step is where an attempt stands.
type Step string

// The steps. An attempt ends with one of the last three.
const (
	Starting Step = "starting"
	// Scan and Type show a code to the phone's owner.
	Scan Step = "scan"
	Type Step = "type"
	// Passkey and Compare have a question.
	Passkey   Step = "passkey"
	Compare   Step = "compare"
	Waiting   Step = "waiting"
	Linked    Step = "linked"
	Cancelled Step = "cancelled"
	Failed    Step = "failed"
)

// Progress is an attempt at one moment.
type Progress struct {
	Step Step
	// Code is the QR code's text, the code to type, the passkey's script or the code to compare.
	Code string
	// Phone has the number on which the code is to be typed.
	Phone string
	// Renewed is set once WhatsApp has withdrawn a QR code.
	Renewed  bool
	Warning  domain.Advice
	Question *Question
	// Err is why it failed.
	Err error
}

// HasEnded reports whether the step is an outcome.
func (p Progress) HasEnded() bool { return p.Step == Linked || p.Step == Cancelled || p.Step == Failed }

// Attempt is a [Guide] that keeps the state of one try at linking, so that a terminal and any number of tabs show the same.
// It is safe for concurrent use.
type Attempt struct {
	// ID tells it from earlier attempts.
	ID      string
	Started time.Time

	mu       sync.Mutex
	progress Progress
	ended    chan struct{}
	// isWatched is set once a tab has shown it, and outcomeSeen is closed once one has shown its end.
	isWatched   bool
	outcomeSeen chan struct{}
	noteSeen    func()
}

// NewAttempt returns an attempt to give to [Service.Link], whose result then goes to [Attempt.End].
func NewAttempt() *Attempt {
	a := &Attempt{ID: rand.Text(), Started: time.Now(), progress: Progress{Step: Starting}, ended: make(chan struct{}), outcomeSeen: make(chan struct{})}
	a.noteSeen = sync.OnceFunc(func() { close(a.outcomeSeen) })
	return a
}

func (a *Attempt) change(apply func(*Progress)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	apply(&a.progress)
}

func (a *Attempt) enter(step Step, code string, question *Question) {
	a.change(func(p *Progress) { p.Step, p.Code, p.Question = step, code, question })
}

// Pairing implements [Guide].
func (a *Attempt) Pairing(number string) domain.Pairing {
	a.change(func(p *Progress) { p.Phone = number })
	step := Scan
	if number != "" {
		step = Type
	}
	return domain.Pairing{
		Phone:   number,
		Show:    func(code string) { a.enter(step, code, nil) },
		Renewed: func() { a.change(func(p *Progress) { p.Renewed = true }) },
		Warn:    func(advice domain.Advice) { a.change(func(p *Progress) { p.Warning = advice }) },
		Passkey: func(ctx context.Context, script string, accept func(string) error) error {
			return a.AskPasskey(script, accept).await(ctx)
		},
		Compare: func(ctx context.Context, code string) (bool, error) {
			question := a.AskCompare(code)
			err := question.await(ctx)
			return question.IsYes(), err
		},
	}
}

// End records what [Service.Link] returned. Call it once.
func (a *Attempt) End(err error) {
	step := Failed
	switch {
	case err == nil:
		step = Linked
	case errors.Is(err, context.Canceled):
		step = Cancelled
	}
	a.change(func(p *Progress) { *p = Progress{Step: step, Phone: p.Phone, Err: err} })
	close(a.ended)
}

// Progress says how the attempt stands.
func (a *Attempt) Progress() Progress {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.progress
}

// NoteShown records that a tab is being shown some progress of the attempt.
func (a *Attempt) NoteShown(shown Progress) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.isWatched = true
	if shown.HasEnded() {
		a.noteSeen()
	}
}

// AwaitWatcher gives a tab that has shown the attempt up to timeout to learn the outcome. It may have been closed.
func (a *Attempt) AwaitWatcher(timeout time.Duration) {
	a.mu.Lock()
	isDue := a.isWatched && a.progress.HasEnded()
	a.mu.Unlock()
	if !isDue {
		return
	}
	select {
	case <-a.outcomeSeen:
	case <-time.After(timeout):
	}
}
