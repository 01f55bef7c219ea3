package qr

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"wamcp/domain/text"
)

const passkeySteps = `
WhatsApp asks for this account's passkey, which only its own site can use.
  1. In a browser on this computer, open https://web.whatsapp.com. Do not scan its code.
  2. Open the console: Ctrl+Shift+J in Chrome or Edge, Cmd+Option+J on a Mac.
  3. Paste this line there, and press Enter. The browser may first have you type "allow pasting".

%s

  4. Click the button that appears, and use the passkey.
  5. Copy the text that appears, paste it here, and press Enter.
`

// Passkey is [domain.Pairing.Passkey]. The terminal and the page both ask, and either may answer.
func (d *Display) Passkey(ctx context.Context, script string, accept func(answer string) error) error {
	fmt.Fprintf(d.Terminal, passkeySteps, script)
	return d.ask(ctx, screen{Step: "passkey", Script: script}, accept)
}

var sameCode = map[string]bool{"yes": true, "y": true, "sim": true, "s": true, "no": false, "n": false, "nao": false}

// Compare is [domain.Pairing.Compare].
func (d *Display) Compare(ctx context.Context, code string) (same bool, err error) {
	fmt.Fprintf(d.Terminal, "Does the phone show the code %s? Type yes or sim, no or não.\n", code)
	err = d.ask(ctx, screen{Step: "compare", Code: code}, func(answer string) error {
		var decided bool
		if same, decided = sameCode[text.Fold(answer)]; !decided {
			return errors.New("type yes or no")
		}
		return nil
	})
	return same, err
}

// ask shows a question, and offers accept each answer until it takes one.
func (d *Display) ask(ctx context.Context, question screen, accept func(answer string) error) error {
	var posted <-chan string
	if d.present(question) {
		posted = d.page.answers
		fmt.Fprintf(d.Terminal, "You can also do this at\n%s\n", d.page.url)
	}
	if d.keys == nil {
		d.keys = newKeyboard(d.Keyboard)
	}
	for typed := d.keys.answers; typed != nil || posted != nil; {
		var answer string
		open := true
		select {
		case <-ctx.Done():
			return ctx.Err()
		case d.keys.wanted <- struct{}{}:
			continue
		case answer = <-posted:
		case answer, open = <-typed:
		}
		if !open {
			typed = nil
			continue
		}
		err := accept(strings.TrimSpace(answer))
		if err == nil {
			fmt.Fprintln(d.Terminal, "Waiting for the phone.")
			d.update(screen{Step: "waiting"})
			return nil
		}
		fmt.Fprintf(d.Terminal, "Try again: %v.\n", err)
		question.Detail = err.Error()
		d.update(question)
	}
	return errors.New("the input ended with no answer")
}
