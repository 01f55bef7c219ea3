package qr

import (
	"context"
	"errors"
	"fmt"

	"wamcp/cmd/wamcp/internal/admin/link"
)

// Passkey asks for the output of a script that uses the account's passkey. The terminal and the page both ask, and either may answer.
func (d *Display) Passkey(ctx context.Context, script string, accept func(answer string) error) error {
	question := d.Attempt.AskPasskey(script, accept)
	fmt.Fprintln(d.Terminal)
	d.say("WhatsApp asks for this account's passkey, which only its own site can use.\n  1. In a browser on this computer, open https://web.whatsapp.com. Do not scan its code.\n  2. Open the console: Ctrl+Shift+J in Chrome or Edge, Cmd+Option+J on a Mac.\n  3. Paste this line there, and press Enter. The browser may first have you type \"allow pasting\".")
	fmt.Fprintf(d.Terminal, "\n%s\n\n", script)
	d.say("  4. Click the button that appears, and use the passkey.\n  5. Copy the text that appears, paste it here, and press Enter.")
	return d.ask(ctx, question)
}

// Compare asks whether the phone shows the same code.
func (d *Display) Compare(ctx context.Context, code string) (same bool, err error) {
	question := d.Attempt.AskCompare(code)
	d.say("Does the phone show the code %s? Type yes or sim, no or não.", code)
	err = d.ask(ctx, question)
	return question.IsYes(), err
}

// ask passes on what is typed, until the question has an answer from here or from the page.
func (d *Display) ask(ctx context.Context, question *link.Question) error {
	d.openPage()
	if d.keys == nil {
		d.keys = newKeyboard(d.Keyboard)
	}
	for typed := d.keys.answers; typed != nil || d.hasPage; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-question.Answered():
			d.say("Waiting for the phone…")
			return nil
		case d.keys.wanted <- struct{}{}:
		case answer, isOpen := <-typed:
			if !isOpen {
				typed = nil
				continue
			}
			err := question.Answer(answer)
			if err == nil || errors.Is(err, link.ErrNotAsked) { // the page may have been first
				d.say("Waiting for the phone…")
				return nil
			}
			d.say("Try again: %s. ## an answer while linking", d.Voice.Translate(err.Error()))
		}
	}
	return errors.New("the input ended with no answer")
}
