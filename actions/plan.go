package actions

import (
	"context"
	"fmt"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/policy"
	"wamcp/domain/store/archive"
	"wamcp/domain/text"
)

// plan is a Draft on its way to being a record. A kind fills out, and says in the preview all that it put there.
type plan struct {
	Draft
	kind   kind
	ctx    context.Context
	ledger *Ledger
	rules  policy.Policy
	link   domain.State

	record *record
	out    *domain.Outgoing
	// to is zero for an action on no one chat.
	to      archive.Recipient
	preview []string
	// hides is set once something that goes out holds what a reader would not see.
	hides bool
	// replaced is the text that an edit replaces, as it is stored.
	replaced string
}

// steps runs each step until one fails.
func steps(all ...func() error) error {
	for _, step := range all {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// build has the kind fill the record, and notes the situation in which it did.
func (p *plan) build() error {
	if err := p.kind.plan(p); err != nil || p.record.isLocal() {
		return err
	}
	return steps(p.noteSender, p.noteMembers)
}

func (p *plan) noteSender() error {
	return p.read(func(r *archive.Reader) error {
		p.record.From = r.Me().Phone
		return nil
	})
}

// read shows only what read_allow does.
func (p *plan) read(work func(*archive.Reader) error) error {
	return p.ledger.cfg.Gate.Read(p.ctx, work)
}

func (p *plan) pick(portuguese, english string) string {
	return p.rules.Language.Pick(portuguese, english)
}

// say adds a line of wamcp's own to the preview.
func (p *plan) say(portuguese, english string, args ...any) {
	p.preview = append(p.preview, fmt.Sprintf(p.pick(portuguese, english), args...))
}

// outgoing spells out whatever is hidden in a text that goes out.
func (p *plan) outgoing(content string) string {
	shown := text.Expose(content)
	p.hides = p.hides || shown != content
	return shown
}

// field is a short text that goes out, as a line of the preview shows it.
func (p *plan) field(text string) string {
	return strings.ReplaceAll(p.outgoing(text), "\n", "⟦↵⟧")
}

// inLine keeps what others wrote, such as a name, from posing as more of the preview.
func inLine(untrusted string) string { return text.Expose(words(untrusted)) }

func (p *plan) warn(applies bool, portuguese, english string, args ...any) {
	if applies {
		p.record.warn(portuguese, english, args...)
	}
}

func (r *record) warn(portuguese, english string, args ...any) {
	r.Warnings = append(r.Warnings, warning{fmt.Sprintf(portuguese, args...), fmt.Sprintf(english, args...)})
}

// risk warns of something that makes the action risky.
func (p *plan) risk(applies bool, portuguese, english string, args ...any) {
	if applies {
		p.record.risk(portuguese, english, args...)
	}
}

// when writes a time that is already in the account's zone.
func (p *plan) when(t time.Time) string {
	return t.Format(p.pick("02/01/2006 15:04", "2006-01-02 15:04"))
}

// act makes the action do something to messages or to the chat, in place of sending a new message.
func (p *plan) act(act domain.Act, targets ...domain.Target) {
	p.out.Act, p.out.Targets, p.out.Timer = act, targets, 0
}
