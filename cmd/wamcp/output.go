package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/domain/jobs"
)

// jobBar shows a job's progress: on a terminal a bar for each stage, and otherwise a line for each change.
type jobBar struct {
	line  progressLine
	voice remedy.Voice
	stage string
	bar   *progressbar.ProgressBar
}

func newJobBar(out io.Writer, voice remedy.Voice) *jobBar {
	return &jobBar{line: progressLine{out: out}, voice: voice}
}

func (b *jobBar) show(p jobs.Progress) {
	if !isTerminal(b.line.out) {
		b.line.show(b.voice.Translate(p.String()))
		return
	}
	if p.Stage != b.stage {
		b.end()
		const unknown = -1 // a spinner
		b.stage = p.Stage
		b.bar = progressbar.NewOptions(cmp.Or(p.Total, unknown),
			progressbar.OptionSetWriter(b.line.out), progressbar.OptionSetDescription(b.voice.Translate(strings.ReplaceAll(p.Stage, "_", " "))),
			progressbar.OptionShowCount(), progressbar.OptionSetWidth(30), progressbar.OptionSetRenderBlankState(true),
			progressbar.OptionClearOnFinish(), progressbar.OptionSetSpinnerChangeInterval(0))
	}
	_ = b.bar.Set(p.Messages) // a bar that cannot be drawn stops nothing
}

func (b *jobBar) end() {
	if b.bar != nil {
		_ = b.bar.Finish()
	}
}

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

// endlessWidth is one at which no line is broken.
const endlessWidth = 1 << 20

// widthOf is the columns of a terminal. Any other stream has no limit.
func widthOf(out io.Writer) int {
	const usual = 80
	if !isTerminal(out) {
		return endlessWidth
	}
	width, _, err := term.GetSize(int(out.(*os.File).Fd()))
	if err != nil || width <= 0 {
		return usual
	}
	return width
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
		fmt.Fprintf(p.out, "\r%-*s", utf8.RuneCountInString(p.last), text)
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
