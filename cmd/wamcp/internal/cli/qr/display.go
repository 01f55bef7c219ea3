// Package qr takes the owner through linking a device in the terminal, and keeps the linking page in step with it.
package qr

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"

	"github.com/skip2/go-qrcode"

	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/cmd/wamcp/internal/web/linking"
	"wamcp/cmd/wamcp/internal/web/opener"
	"wamcp/domain"
)

const introduction = `wamcp is an unofficial client. WhatsApp's terms do not allow such clients, and
it can ban an account that uses one, even at low volume. If you cannot take that
risk, press Ctrl-C and use "%s import" on chats exported from the phone.

On the phone, open WhatsApp > Linked devices > Link a device.
`

// Display is the terminal's guide for package link. One goroutine at a time may use it.
type Display struct {
	// Terminal is for the person, and Stdout for the codes that a script may want.
	Terminal, Stdout io.Writer
	// Keyboard is read only once there is a question.
	Keyboard io.Reader
	// Browser also opens a page, for terminals too small for the code.
	Browser bool
	// RawQR prints the text of each QR code instead of drawing it.
	RawQR bool
	Voice remedy.Voice

	page                *linking.Page
	keys                *keyboard
	introduced, renewed bool
	// removeFile deletes the file that leads the browser to the page.
	removeFile func()
}

func (d *Display) introduce() {
	if !d.introduced {
		d.introduced = true
		fmt.Fprintf(d.Terminal, introduction, d.Voice.Command)
	}
}

// Pairing returns the steps of linking by a code to type on the phone that has number or, if that is empty, by QR code.
func (d *Display) Pairing(number string) domain.Pairing {
	pairing := domain.Pairing{
		Phone: number, Show: d.ShowQR, Passkey: d.Passkey, Compare: d.Compare,
		Renewed: func() { d.renewed = true },
		Warn:    func(advice domain.Advice) { fmt.Fprintf(d.Terminal, "Warning: %s\n\n", d.Voice.Say(advice)) },
	}
	if number != "" {
		pairing.Show = func(code string) {
			d.introduce()
			fmt.Fprintf(d.Terminal, "Choose \"Link with phone number instead\" on %s, and type:\n", number)
			fmt.Fprintln(d.Stdout, code)
		}
	}
	return pairing
}

func (d *Display) ShowQR(code string) {
	d.introduce()
	if d.RawQR {
		fmt.Fprintln(d.Stdout, code)
		return
	}
	symbol, err := qrcode.New(code, qrcode.Low)
	if err != nil {
		fmt.Fprintln(d.Terminal, "The code cannot be drawn; try --phone:", err)
		return
	}
	restore := enableColours(d.Terminal)
	// The blocks are the light modules, so the colours are set: a light theme would invert the code.
	for line := range strings.Lines(symbol.ToSmallString(false)) {
		fmt.Fprintf(d.Terminal, "\x1b[97;40m%s\x1b[0m\n", strings.TrimSuffix(line, "\n"))
	}
	restore()
	// The code is taller than many terminals, and pushes the full warning out of sight.
	fmt.Fprintln(d.Terminal, "Unofficial client: WhatsApp may ban the account. Ctrl-C cancels.")
	if d.renewed {
		fmt.Fprintln(d.Terminal, "WhatsApp replaced the code. If the phone could not link, scan this one.")
	}
	d.openPage(linking.Screen{Step: "scan", Code: code, Renewed: d.renewed})
	if d.page != nil {
		fmt.Fprintf(d.Terminal, "Scan the code above, or the one at\n%s\n", d.page.URL)
	}
}

// openPage shows a screen on the page, which it first opens in the browser if that is wanted and not yet done.
func (d *Display) openPage(s linking.Screen) {
	if d.Browser {
		d.Browser = false
		page, err := linking.Serve(s, slog.New(slog.NewTextHandler(d.Terminal, nil)))
		if err != nil {
			fmt.Fprintln(d.Terminal, "The page cannot be served:", err)
			return
		}
		d.page = page
		// A browser that fails to start needs no message, since the address is printed too.
		file, err := opener.Open(page.URL, func(error) {})
		d.removeFile = file.Remove
		if err != nil {
			fmt.Fprintln(d.Terminal, "The browser cannot be opened:", err)
		}
	}
	d.updatePage(s)
}

// updatePage shows a screen on the page, if one is open.
func (d *Display) updatePage(s linking.Screen) {
	if d.page != nil {
		d.page.Show(s)
	}
}

// Linked ends the page with the account's number, the command to run next, and the clients that it takes.
func (d *Display) Linked(phone, command, clients string) {
	d.updatePage(linking.Screen{Step: "linked", Phone: phone, Command: command, Clients: clients, Last: true})
}

// Failed ends the page with why the account was not linked.
func (d *Display) Failed(err error) {
	failure := d.Voice.Error(err)
	s := linking.Screen{
		Step: "failed", Cause: string(domain.LinkCauseOf(err)), Command: d.Voice.Command + " auth", Last: true,
		Detail: failure.Message + ". " + failure.Hint,
	}
	if errors.Is(err, context.Canceled) {
		s.Cause = "interrupted"
		s.Detail = "wamcp was interrupted."
	}
	d.updatePage(s)
}

// Close takes the page down.
func (d *Display) Close() {
	if d.removeFile != nil {
		d.removeFile()
	}
	if d.page != nil {
		d.page.Close()
	}
}
