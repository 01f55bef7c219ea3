package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/admin/speech"
	"wamcp/domain"
	"wamcp/domain/store/profile"
	"wamcp/domain/text"
)

func setupSpeechCommand(g *globals) *cobra.Command {
	var choice speech.Choice
	var yes bool
	cmd := &cobra.Command{
		Use: "speech", Short: help("Install and check the transcription of voice notes on this machine"), Args: cobra.NoArgs,
		Long: help("Downloads whisper.cpp and a Whisper model into the data folder, and transcribes a sample. It needs no administrator.\n" +
			"Run it again after an interruption, and it goes on from there."),
		Example: "  wamcp setup speech\n  wamcp setup speech --model large-v3-turbo\n  wamcp setup speech --from ~/Downloads/whisper-small",
		RunE: does(func(cmd *cobra.Command, _ []string) error {
			p, err := profile.Open(g.dataDir, g.profile)
			if err != nil {
				return err
			}
			bar := &downloadBar{out: cmd.ErrOrStderr(), g: g}
			setup := speech.New(p, bar.show)
			plan, err := setup.Plan(cmd.Context(), choice)
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			g.describePlan(out, plan)
			if len(plan.Downloads()) > 0 && !yes && isTerminal(cmd.InOrStdin()) {
				if err := g.askToGoAhead(cmd, g.errorf(domain.Forbidden, "nothing was downloaded")); err != nil {
					return err
				}
			}
			trial, err := setup.Run(cmd.Context(), plan)
			bar.end()
			if err != nil {
				g.say(cmd.ErrOrStderr(), "The settings are as they were.")
				return err
			}
			g.say(out, "A sample of %.0f s took %.1f s: %q", trial.Length.Seconds(), trial.Took.Seconds(), trial.Heard)
			g.say(out, "Speech is set up, and the audio stays on this machine. Ask your assistant: o que a Ana disse no áudio de ontem?")
			return nil
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&choice.Model, "model", "", help("one of %s (default %s)", strings.Join(speech.ModelNames(), ", "), speech.DefaultModel))
	flags.StringVar(&choice.From, "from", "", help("a folder or file that holds the model, as ggml or safetensors, in place of a download"))
	flags.StringVar((*string)(&choice.Engine), "engine", "", help("install the whisper.cpp of makers or conda-forge, even if one is installed"))
	flags.BoolVar(&yes, "yes", false, help("download without asking"))
	return cmd
}

func (g *globals) describePlan(out io.Writer, plan speech.Plan) {
	if plan.EnginePath != "" {
		g.say(out, "whisper.cpp is installed already: %s", text.OneLine(plan.EnginePath))
	}
	for _, download := range plan.Downloads() {
		lead, more := g.t("To download ## speech, at a terminal"), ""
		if download.IsSpare {
			lead = g.t("  or, if that cannot be had or does not run here")
		}
		if download.IsPartial {
			more = g.t(" for the installer, which then fetches conda-forge's index and some packages: up to about 100 MB")
		}
		if download.Kept > 0 {
			more = g.t(", which is converted to %s", humanize.Bytes(uint64(download.Kept)))
		}
		g.say(out, "%s: %s, from %s, %s%s", lead, g.voice().Translate(download.What), strings.Join(download.Hosts, g.t(" and  ## between hosts")),
			humanize.Bytes(uint64(download.Bytes)), more)
	}
	g.say(out, "The model to use: %s", text.OneLine(plan.ModelPath))
}

// downloadBar shows each step of a set-up. A download gets a bar on a terminal, and otherwise a line for each tenth.
type downloadBar struct {
	out   io.Writer
	g     *globals
	step  string
	tenth int64
	bar   *progressbar.ProgressBar
}

// smallDownload is the size under which a download is over too soon for its tenths to be worth lines.
const smallDownload = 20e6

func (b *downloadBar) show(p speech.Progress) {
	if p.Step != b.step {
		b.end()
		b.step, b.tenth = p.Step, 0
		fmt.Fprintln(b.out, text.OneLine(b.g.voice().Translate(p.Step)))
		if p.Total > 0 && isTerminal(b.out) {
			b.bar = progressbar.NewOptions64(p.Total, progressbar.OptionSetWriter(b.out), progressbar.OptionShowBytes(true), progressbar.OptionShowCount(),
				progressbar.OptionSetWidth(30), progressbar.OptionClearOnFinish(), progressbar.OptionThrottle(time.Second/10))
		}
	}
	switch {
	case b.bar != nil:
		_ = b.bar.Set64(p.Done) // a bar that cannot be drawn stops nothing
	case p.Total >= smallDownload && p.Done*10/p.Total > b.tenth:
		b.tenth = p.Done * 10 / p.Total
		b.g.say(b.out, "  %d%% of %s", b.tenth*10, humanize.Bytes(uint64(p.Total)))
	}
}

func (b *downloadBar) end() {
	if b.bar != nil {
		_ = b.bar.Clear()
		b.bar = nil
	}
}
