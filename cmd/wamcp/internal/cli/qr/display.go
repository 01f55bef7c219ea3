// Package qr takes the owner through linking a device in the terminal, and keeps the local page in step with it.
package qr

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/skip2/go-qrcode"

	"wamcp/cmd/wamcp/internal/admin/link"
	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/domain"
	"wamcp/domain/text"
)

// outcomeTimeout bounds the wait for a tab to fetch the outcome. One that is out of sight asks every three seconds.
const outcomeTimeout = 4 * time.Second

// Page is the local page, whose screen "link" shows the Display's attempt.
type Page interface {
	Open(screen string) (file string, err error)
	Close()
}

// Display is the terminal's guide for package link. One goroutine at a time may use it.
type Display struct {
	// Terminal is for the person, and Stdout for the codes that a script may want.
	Terminal, Stdout io.Writer
	// Keyboard is read only once there is a question.
	Keyboard io.Reader
	// RawQR prints the text of each QR code instead of drawing it.
	RawQR bool
	Voice remedy.Voice
	// Attempt is told of every step. The caller ends it.
	Attempt *link.Attempt
	// Page, if set, is opened when there is a QR code to draw or a question, for terminals too small for them.
	Page Page

	keys *keyboard
	// triedPage is set once the page was to be opened, and hasPage if that worked.
	introduced, triedPage, hasPage bool
}

func (d *Display) say(message text.Message, args ...any) {
	fmt.Fprintln(d.Terminal, text.T(d.Voice.Language, message, args...))
}

func (d *Display) introduce() {
	if d.introduced {
		return
	}
	d.introduced = true
	d.say("wamcp is an unofficial client. WhatsApp's terms do not allow such clients, and\nit can ban an account that uses one, even at low volume. If you cannot take that\nrisk, press Ctrl-C and use \"%s import\" on chats exported from the phone.", d.Voice.Command)
	fmt.Fprintln(d.Terminal)
	d.say("On the phone, open WhatsApp > Linked devices > Link a device.")
}

// Pairing returns the steps of linking by a code to type on the phone that has number or, if that is empty, by QR code.
func (d *Display) Pairing(number string) domain.Pairing {
	shared := d.Attempt.Pairing(number)
	pairing := shared
	pairing.Passkey, pairing.Compare = d.Passkey, d.Compare
	pairing.Warn = func(advice domain.Advice) {
		shared.Warn(advice)
		d.say("Warning: %s ## while linking", d.Voice.Say(advice)+"\n")
	}
	pairing.Show = func(code string) {
		shared.Show(code)
		d.introduce()
		switch {
		case number != "":
			d.say("Choose \"Link with phone number instead\" on %s, and type:", number)
			fmt.Fprintln(d.Stdout, code)
		case d.RawQR:
			fmt.Fprintln(d.Stdout, code)
		default:
			d.draw(code)
		}
	}
	return pairing
}

func (d *Display) draw(code string) {
	symbol, err := qrcode.New(code, qrcode.Low)
	if err != nil {
		d.say("The code cannot be drawn; try --phone: %v", err)
		return
	}
	restore := enableColours(d.Terminal)
	// The blocks are the light modules, so the colours are set: a light theme would invert the code.
	for line := range strings.Lines(symbol.ToSmallString(false)) {
		fmt.Fprintf(d.Terminal, "\x1b[97;40m%s\x1b[0m\n", strings.TrimSuffix(line, "\n"))
	}
	restore()
	// The code is taller than many terminals, and pushes the full warning out of sight.
	d.say("Unofficial client: WhatsApp may ban the account. Ctrl-C cancels.")
	if d.Attempt.Progress().Renewed {
		d.say("WhatsApp replaced the code. If the phone could not link, scan this one.")
	}
	d.openPage()
}

// openPage has the browser show the attempt, once.
func (d *Display) openPage() {
	if d.Page == nil || d.triedPage {
		return
	}
	d.triedPage = true
	file, err := d.Page.Open("link")
	if err != nil {
		d.say("The page cannot be opened: %v ## while linking", err)
		return
	}
	d.hasPage = true
	d.say("The browser shows this too. If it has not opened, open this file in it:")
	fmt.Fprintln(d.Terminal, file)
}

// Close takes the page down, once a tab that has it open has shown the outcome.
func (d *Display) Close() {
	if d.Page != nil {
		d.Attempt.AwaitWatcher(outcomeTimeout)
		d.Page.Close()
	}
}
