package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/domain"
	"wamcp/domain/text"
	"wamcp/exports"
)

func exportCommand(g *globals) *cobra.Command {
	var flags exportFlags
	cmd := &cobra.Command{
		Use: help("export [SELECTOR...]"), Short: help("Export chats, chosen messages or attachments: %s", formatNames(false)),
		Long: help("Exports the chat with a name, phone number or ID, first asking the phone for older messages. " +
			"Several chats make one dossier, so put a name of several words in quotes.\n" +
			"It prints the result of whatsapp_get_chat, whose coverage says whether the export is complete."),
		Example: `  wamcp export "Condomínio" --period "mês passado" -o condominio.pdf
  wamcp export Marcos "Condomínio" --sender Marcos --query aluguel --redact phones -o aluguel.pdf
  wamcp export --all-chats --period dezembro --format files --extensions xml -o notas/`,
		Args: func(cmd *cobra.Command, args []string) error { return flags.read(g, cmd, args) },
		RunE: g.withApp(app.Connected, func(cmd *cobra.Command, a *app.App, _ []string) error {
			if flags.dryRun {
				return g.previewExport(cmd, a, flags)
			}
			if flags.output.Path != "" {
				if err := a.Exports.CheckDestination(cmd.Context(), flags.selectors, flags.request, flags.output); err != nil {
					return g.suggestForce(err)
				}
			}
			report, err := g.runExport(cmd, a, flags.selectors, flags.request, flags.output)
			if err != nil {
				return err
			}
			report = g.jsonVoice().Result(report).(exports.Report)
			g.printSummary(cmd.ErrOrStderr(), report)
			return printJSON(cmd.OutOrStdout(), report)
		}),
	}
	flags.declare(cmd)
	return cmd
}

func (g *globals) previewExport(cmd *cobra.Command, a *app.App, flags exportFlags) error {
	preview, err := a.Exports.Preview(cmd.Context(), flags.selectors, flags.request)
	if err != nil {
		return err
	}
	return printJSON(cmd.OutOrStdout(), g.jsonVoice().Result(preview))
}

// suggestForce names the flag in an error about a file that exists, and returns any other error as it is.
func (g *globals) suggestForce(err error) error {
	if !errors.Is(err, exports.ErrExists) {
		return err
	}
	return g.errorf(domain.InvalidRequest, "%v, and only --force replaces it", g.voice().Translate(err.Error())).
		WithHint("%s", g.t("Choose another name, or add --force."))
}

func (g *globals) printSummary(w io.Writer, report exports.Report) {
	g.say(w, "%d messages, %s: %s", report.MessageCount, g.words().Completeness(report.Coverage), report.Files[0].Path)
	if len(report.Documents()) > 1 {
		g.say(w, "That is the first of %d volumes", report.Volumes)
	}
	if o := report.Originals; o != nil {
		g.say(w, "%d attachments included, %d could not be had", o.Included, o.Missing)
	}
	if t := report.Transcripts; t != nil {
		g.say(w, "%d recordings transcribed, %d skipped", t.Made, t.Skipped)
	}
	voice := g.voice()
	for _, problem := range report.TranscriptProblems {
		fmt.Fprintf(w, "  %s. %s\n", text.OneLine(voice.Translate(problem.Message)), text.OneLine(voice.Translate(problem.Hint)))
	}
	if len(report.MissingGlyphs) > 0 {
		g.say(w, "No font draws %s; install one, such as Noto", text.OneLine(strings.Join(report.MissingGlyphs, " ")))
	}
}

// runExport starts an export, waits for it, and copies it to output if that has a path.
func (g *globals) runExport(cmd *cobra.Command, a *app.App, selectors exports.Selectors, request exports.Request, output exports.Destination) (exports.Report, error) {
	id, err := a.Exports.Start(cmd.Context(), selectors, request)
	if err != nil {
		return exports.Report{}, err
	}
	bar := newJobBar(cmd.ErrOrStderr(), g.voice())
	defer bar.end()
	report, err := a.Exports.Wait(cmd.Context(), id, math.MaxInt64/2, bar.show)
	switch {
	case cmd.Context().Err() != nil:
		return report, g.errorf(domain.Internal, "interrupted ## a command").
			WithHint("%s", g.t("Job %s goes on when `wamcp serve` or `wamcp sync` next runs, and its files stay in the profile.", id))
	case err != nil:
		return report, err
	case report.Failure != nil:
		return report, report.Failure
	case report.Result == nil:
		return report, g.errorf(domain.Internal, "the export was cancelled before its file was written")
	case output.Path == "":
		return report, nil
	}
	copied, err := report.CopyTo(cmd.Context(), output)
	if err != nil {
		return report, g.errorf(domain.InvalidRequest, "the export cannot be copied: %v", g.voice().Translate(g.suggestForce(err).Error())).
			WithHint("%s", g.t("It is at %s.", report.Files[0].Path))
	}
	report.Result = &copied
	return report, nil
}
