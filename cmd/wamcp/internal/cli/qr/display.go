// Package qr takes a person through linking a device, in the terminal and on a local page:
// the QR code, the passkey if WhatsApp demands one, and the outcome.
package qr

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/skip2/go-qrcode"

	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/cmd/wamcp/internal/web/opener"
	"wamcp/domain"
)

// Display shows each step in the place of the last. One goroutine at a time may use it.
type Display struct {
	Terminal io.Writer
	// Keyboard is read only once there is a question.
	Keyboard io.Reader
	// Browser also opens a page, for terminals too small for the code.
	Browser bool

	page    *page
	keys    *keyboard
	renewed bool
	// removeFile deletes the file that leads the browser to the page.
	removeFile func()
}

// Show draws a QR code.
func (d *Display) Show(code string) {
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
	if d.present(screen{Step: "scan", Code: code, Renewed: d.renewed}) {
		fmt.Fprintf(d.Terminal, "Scan the code above, or the one at\n%s\n", d.page.url)
	}
}

// Renewed has later codes say that a phone which has scanned must scan again.
func (d *Display) Renewed() { d.renewed = true }

// present puts a screen on the page, which it opens if need be, and reports whether there is a page.
func (d *Display) present(s screen) bool {
	if d.Browser && d.page == nil {
		var err error
		if d.page, err = servePage(s); err != nil {
			d.Browser = false
			fmt.Fprintln(d.Terminal, "The page cannot be served:", err)
			return false
		}
		// The address is printed for where there is no browser.
		d.removeFile, err = opener.Open(d.page.url, func(error) {})
		if err != nil {
			fmt.Fprintln(d.Terminal, "The browser cannot be opened:", err)
		}
	}
	return d.update(s)
}

// update is present for a screen that is no reason to open a page.
func (d *Display) update(s screen) bool {
	if d.page != nil {
		d.page.show(s)
	}
	return d.page != nil
}

// Linked ends the page with the account's number, the command to run next, and the clients that it takes.
func (d *Display) Linked(phone, command string, clients []string) {
	d.update(screen{Step: "linked", Phone: phone, Command: command, Clients: strings.Join(clients, ", "), Last: true})
}

// Failed ends the page with why the account was not linked. command is how a person runs wamcp.
func (d *Display) Failed(err error, command string) {
	failure := domain.AsError(err)
	s := screen{
		Step: "failed", Cause: string(domain.LinkCauseOf(err)), Command: command + " auth", Last: true,
		Detail: failure.Message + ". " + remedy.Voice{Command: command, Terminal: true}.Say(failure.Advice),
	}
	if errors.Is(err, context.Canceled) {
		s.Cause = "interrupted"
		s.Detail = "wamcp was interrupted."
	}
	d.update(s)
}

// Close takes the page down, once a browser that has it open has been told the outcome.
func (d *Display) Close() {
	if d.removeFile != nil {
		d.removeFile()
	}
	if d.page != nil {
		d.page.close()
	}
}
