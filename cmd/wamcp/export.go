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
	var request exports.Request
	var format, participants string
	var output exports.Destination
	var includeMedia bool
	var names, withMedia []string
	for _, info := range exports.Formats {
		names = append(names, string(info.Name))
		if info.IncludesMedia {
			withMedia = append(withMedia, string(info.Name))
		}
	}
	cmd := &cobra.Command{
		Use: help("export SELECTOR"), Short: help("Export a chat as a file: %s", strings.Join(names, ", ")),
		Long: help("Exports the chat with a name, phone number or ID, first asking the phone for older messages.\n" +
			"It prints the result of whatsapp_get_chat, whose coverage says whether the export is complete."),
		Example: `  wamcp export "Condomínio" --period "mês passado" -o condominio.pdf`,
		Args: cobra.MatchAll(cobra.ExactArgs(1), func(*cobra.Command, []string) error {
			if request.MaxMessages < 0 || request.MaxSeconds < 0 {
				return g.usagef("--max-messages and --max-seconds cannot be negative")
			}
			request.Participants = domain.Listing(participants)
			request.Format = exports.Format(format)
			return output.Apply(&request)
		}),
		RunE: g.withApp(app.Connected, func(cmd *cobra.Command, a *app.App, args []string) error {
			if cmd.Flags().Changed("include-media") {
				request.IncludeMedia = &includeMedia
			}
			if output.Path != "" {
				if err := a.Exports.CheckDestination(cmd.Context(), exports.OneChat(args[0]), request, output); err != nil {
					return g.suggestForce(err)
				}
			}
			report, err := g.runExport(cmd, a, args[0], request, output)
			if err != nil {
				return err
			}
			report = g.jsonVoice().Result(report).(exports.Report)
			g.printSummary(cmd.ErrOrStderr(), report)
			return printJSON(cmd.OutOrStdout(), report)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&request.PeriodText, "period", "", help(`such as "semana passada"; by default all time`))
	flags.StringVar(&format, "format", "", help("one of %s; by default as the output's name says, or else json", strings.Join(names, ", ")))
	flags.StringVarP(&output.Path, "output", "o", "", help("file or folder to copy the export to; it also stays in the profile"))
	flags.BoolVar(&output.Replace, "force", false, help("let the output replace an earlier export, or any file of the same name"))
	flags.StringVar(&participants, "participants", string(domain.ListAuthors), help("whom a group's export lists: authors, or all its members"))
	flags.BoolVar(&request.AttachJSON, "attach-json", false, help("embed the JSON export in a pdf"))
	flags.BoolVar(&request.Backfill, "backfill", true, help("ask the phone for what the archive lacks"))
	flags.IntVar(&request.MaxMessages, "max-messages", 0, help("keep only this many of the newest messages"))
	flags.IntVar(&request.MaxSeconds, "max-seconds", 0, help("time for asking the phone, again for media and again for transcribing (default 300)"))
	flags.BoolVar(&includeMedia, "include-media", false, help("bundle the original attachments; the default for %s", strings.Join(withMedia, ", ")))
	flags.BoolVar(&request.Transcribe, "transcribe", false, help("first transcribe the audio"))
	flags.Float64Var(&request.MaxPartMB, "max-part-mb", 0, help("split the document into volumes of at most this many megabytes"))
	return cmd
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
func (g *globals) runExport(cmd *cobra.Command, a *app.App, selector string, request exports.Request, output exports.Destination) (exports.Report, error) {
	id, err := a.Exports.Start(cmd.Context(), exports.OneChat(selector), request)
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
