package link

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"wamcp/domain/text"
	"wamcp/domain/waits"
)

var (
	// ErrNotAsked refuses an answer to a question that has one, or that the attempt has left behind.
	ErrNotAsked = errors.New("that question is no longer open")
	// ErrYesOrNo refuses any other answer to [Compare].
	ErrYesOrNo = errors.New("type yes or no")
)

// Question is what an attempt asks of the owner. The first good answer counts, wherever it comes from.
type Question struct {
	// ID tells it from earlier questions.
	ID string

	attempt  *Attempt
	accept   func(answer string) error
	answered chan struct{}
	// isYes is guarded by the attempt's lock.
	isYes bool
}

func (a *Attempt) newQuestion() *Question {
	return &Question{ID: rand.Text(), attempt: a, answered: make(chan struct{})}
}

// AskPasskey asks for the output of a script that uses the account's passkey, until accept takes one.
func (a *Attempt) AskPasskey(script string, accept func(answer string) error) *Question {
	q := a.newQuestion()
	q.accept = accept
	a.enter(Passkey, script, q)
	return q
}

// AskCompare asks whether the phone shows the same code.
func (a *Attempt) AskCompare(code string) *Question {
	q := a.newQuestion()
	q.accept = func(answer string) error {
		switch text.Fold(answer) {
		case "yes", "y", "sim", "s":
			q.isYes = true
		case "no", "n", "nao":
		default:
			return ErrYesOrNo
		}
		return nil
	}
	a.enter(Compare, code, q)
	return q
}

// Answer gives an answer. After an error other than [ErrNotAsked], another may be given.
func (q *Question) Answer(answer string) (err error) {
	q.attempt.change(func(p *Progress) {
		if p.Question != q {
			err = ErrNotAsked
			return
		}
		if err = q.accept(strings.TrimSpace(answer)); err == nil {
			p.Step, p.Code, p.Question = Waiting, "", nil
			close(q.answered)
		}
	})
	return err
}

// Answered is closed once an answer has been taken.
func (q *Question) Answered() <-chan struct{} { return q.answered }

// IsYes reports whether [Compare] was answered with a yes.
func (q *Question) IsYes() bool {
	q.attempt.mu.Lock()
	defer q.attempt.mu.Unlock()
	return q.isYes
}

func (q *Question) await(ctx context.Context) error {
	if !waits.For(ctx, q.answered) {
		return ctx.Err()
	}
	return nil
}
