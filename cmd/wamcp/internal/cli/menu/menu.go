// Package menu asks questions in a terminal, with lists that typing narrows as names are compared
// everywhere else: blind to case and accents.
package menu

import (
	"context"
	"errors"
	"io"
	"slices"

	tea "charm.land/bubbletea/v2"

	"wamcp/domain"
	"wamcp/domain/text"
)

// ErrBack is the answer of a person who pressed Esc.
var ErrBack = errors.New("went back")

// Option is a line of a list. Its label must be safe to print.
type Option struct{ Value, Label string }

// Terminal is where questions are asked. Ctrl-C there gives [context.Canceled].
type Terminal struct {
	In  io.Reader
	Out io.Writer
	// Language is that of the menu's own words.
	Language domain.Language
}

// One asks for one of the options, starting at the one with the current value.
func (t Terminal) One(ctx context.Context, title, current string, options ...Option) (string, error) {
	l := t.newList(title, options)
	l.cursor = max(0, slices.IndexFunc(options, func(o Option) bool { return o.Value == current }))
	if err := t.run(ctx, l); err != nil {
		return "", err
	}
	return l.shown[l.cursor].Value, nil
}

// Many asks for any number of the options, starting with those ticked. none says what an empty choice means.
func (t Terminal) Many(ctx context.Context, title, none string, ticked []string, options []Option) ([]string, error) {
	l := t.newList(title, options)
	l.many, l.none, l.ticked = true, none, slices.Clone(ticked)
	l.narrow("")
	err := t.run(ctx, l)
	return l.ticked, err
}

// Text asks for a line.
func (t Terminal) Text(ctx context.Context, title string) (string, error) {
	l := t.newList(title, nil)
	l.free = true
	err := t.run(ctx, l)
	return l.typed, err
}

func (t Terminal) newList(title string, options []Option) *list {
	l := &list{language: t.Language, title: title, options: options, shown: options, width: 80, height: 24, ending: context.Canceled}
	for _, option := range options {
		l.folded = append(l.folded, text.Fold(option.Label))
	}
	return l
}

func (t Terminal) run(ctx context.Context, l *list) error {
	_, err := tea.NewProgram(l, tea.WithContext(ctx), tea.WithInput(t.In), tea.WithOutput(t.Out), tea.WithoutSignalHandler()).Run()
	if err != nil {
		return errors.Join(ctx.Err(), err)
	}
	return l.ending
}

// Confirm asks for a yes, with the cursor on no.
func (t Terminal) Confirm(ctx context.Context, question string) (bool, error) {
	no := Option{Value: "no", Label: text.T(t.Language, "No ## in the menu")}
	yes := Option{Value: "yes", Label: text.T(t.Language, "Yes ## in the menu")}
	answer, err := t.One(ctx, question, no.Value, no, yes)
	return answer == yes.Value, err
}
