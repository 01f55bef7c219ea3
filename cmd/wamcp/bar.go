package main

import (
	"cmp"
	"io"
	"strings"

	"github.com/schollz/progressbar/v3"

	"wamcp/domain/jobs"
)

// jobBar shows a job's progress: on a terminal a bar for each stage, and otherwise a line for each change.
type jobBar struct {
	line  progressLine
	stage string
	bar   *progressbar.ProgressBar
}

func newJobBar(out io.Writer) *jobBar { return &jobBar{line: progressLine{out: out}} }

func (b *jobBar) show(p jobs.Progress) {
	if !isTerminal(b.line.out) {
		b.line.show(p.String())
		return
	}
	if p.Stage != b.stage {
		b.end()
		const unknown = -1 // a spinner
		b.stage, b.bar = p.Stage, progressbar.NewOptions(cmp.Or(p.Total, unknown),
			progressbar.OptionSetWriter(b.line.out), progressbar.OptionSetDescription(strings.ReplaceAll(p.Stage, "_", " ")),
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
