package qr

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"wamcp/cmd/wamcp/internal/web/linking"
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

// Passkey asks for the output of a script that uses the account's passkey. The terminal and the page both ask, and either may answer.
func (d *Display) Passkey(ctx context.Context, script string, accept func(answer string) error) error {
	fmt.Fprintf(d.Terminal, passkeySteps, script)
	return d.ask(ctx, linking.Screen{Step: "passkey", Script: script}, accept)
}

var yesOrNo = map[string]bool{"yes": true, "y": true, "sim": true, "s": true, "no": false, "n": false, "nao": false}

// Compare asks whether the phone shows the same code.
func (d *Display) Compare(ctx context.Context, code string) (same bool, err error) {
	fmt.Fprintf(d.Terminal, "Does the phone show the code %s? Type yes or sim, no or não.\n", code)
	err = d.ask(ctx, linking.Screen{Step: "compare", Code: code}, func(answer string) error {
		isYes, known := yesOrNo[text.Fold(answer)]
		if !known {
			return errors.New("type yes or no")
		}
		same = isYes
		return nil
	})
	return same, err
}

// ask shows a question, and passes each answer to accept until that returns nil.
func (d *Display) ask(ctx context.Context, question linking.Screen, accept func(answer string) error) error {
	var posted <-chan string
	d.openPage(question)
	if d.page != nil {
		posted = d.page.Answers
		fmt.Fprintf(d.Terminal, "You can also do this at\n%s\n", d.page.URL)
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
			d.updatePage(linking.Screen{Step: "waiting"})
			return nil
		}
		fmt.Fprintf(d.Terminal, "Try again: %v.\n", err)
		question.Detail = err.Error()
		d.updatePage(question)
	}
	return errors.New("the input ended with no answer")
}
