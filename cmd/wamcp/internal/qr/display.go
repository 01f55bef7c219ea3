// Package qr shows the codes that link a device, in the terminal and on a local page.
package qr

import (
	"fmt"
	"io"
	"strings"

	"github.com/pkg/browser"
	"github.com/skip2/go-qrcode"
)

// Display shows each code in the place of the last.
type Display struct {
	Terminal io.Writer
	// Browser also opens a page, for terminals too small for the code.
	Browser bool

	page *page
}

// Show draws a code.
func (d *Display) Show(code string) {
	symbol, err := qrcode.New(code, qrcode.Low)
	if err != nil {
		fmt.Fprintln(d.Terminal, "The code cannot be drawn; try --phone:", err)
		return
	}
	// The blocks are the light modules, so the colours are set: a light theme would invert the code.
	for line := range strings.Lines(symbol.ToSmallString(false)) {
		fmt.Fprintf(d.Terminal, "\x1b[97;40m%s\x1b[0m\n", strings.TrimSuffix(line, "\n"))
	}
	// The code is taller than many terminals, and pushes the full warning out of sight.
	fmt.Fprintln(d.Terminal, "Unofficial client: WhatsApp may ban the account. Ctrl-C cancels.")
	if d.Browser && d.page == nil {
		if d.page, err = servePage(code); err != nil {
			d.Browser = false
			fmt.Fprintln(d.Terminal, "The page with the code cannot be served:", err)
			return
		}
		browser.Stdout, browser.Stderr = io.Discard, io.Discard
		go browser.OpenURL(d.page.url) //nolint:errcheck // the address is printed for where there is no browser
	}
	if d.page != nil {
		d.page.code.Store(&code)
		fmt.Fprintf(d.Terminal, "Scan the code above, or the one at\n%s\n", d.page.url)
	}
}

// Close takes the page down.
func (d *Display) Close() {
	if d.page != nil {
		d.page.server.Close()
	}
}
