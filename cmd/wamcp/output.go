package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// progressLine shows a changing line: in place on a terminal, and otherwise a line for each change.
type progressLine struct {
	out  io.Writer
	last string
}

func (p *progressLine) show(text string) {
	switch {
	case text == p.last:
	case isTerminal(p.out):
		fmt.Fprintf(p.out, "\r%-*s", len(p.last), text)
	default:
		fmt.Fprintln(p.out, text)
	}
	p.last = text
}

func (p *progressLine) end() {
	if p.last != "" && isTerminal(p.out) {
		fmt.Fprintln(p.out)
	}
	p.last = ""
}
