package main

import (
	"errors"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/cli/view"
	"wamcp/domain"
	"wamcp/domain/store/shown"
	"wamcp/exports"
	"wamcp/exports/signature"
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
		RunE: does(func(cmd *cobra.Command, _ []string) (err error) {
			e := exporter{g: g, cmd: cmd, exportFlags: flags}
			if flags.request.Sign && !flags.dryRun {
				if e.signer, err = g.openSigner(cmd, flags.pfx); err != nil {
					return err
				}
			}
			work := e.export
			if flags.dryRun {
				work = e.preview
			}
			return g.run(cmd, g.options(cmd), app.Connected, work)
		}),
	}
	flags.declare(cmd)
	return cmd
}

// exporter is one run of the command. It speaks to a person on stderr, and to a program on stdout.
type exporter struct {
	g   *globals
	cmd *cobra.Command
	exportFlags
	// signer is nil unless the export is signed.
	signer *signature.Signer
}

func (e exporter) screen() view.Screen {
	out := e.cmd.ErrOrStderr()
	return view.Screen{Out: out, Width: widthOf(out), Voice: e.g.voice()}
}

// preview leaves the JSON out at a terminal, where it would push the messages off the screen.
func (e exporter) preview(a *app.App) error {
	ctx, out := e.cmd.Context(), e.cmd.OutOrStdout()
	preview, err := a.Exports.Preview(ctx, e.selectors, e.request)
	if err != nil {
		return err
	}
	isForPerson := isTerminal(out)
	if !isForPerson { // the reader may be an assistant
		var content shown.Content
		for _, entry := range preview.Messages {
			content.Messages = append(content.Messages, entry.ID)
		}
		a.Shown.Note(ctx, content)
	}
	e.screen().ExportPreview(preview, e.request)
	e.remindOfQuotes(preview.Totals)
	if isForPerson {
		return nil
	}
	return printJSON(out, e.g.jsonVoice().Result(preview))
}

func (e exporter) export(a *app.App) error {
	ctx := e.cmd.Context()
	if e.output.Path != "" {
		if err := a.Exports.CheckDestination(ctx, e.selectors, e.request, e.output); err != nil {
			return e.g.suggestForce(err)
		}
	}
	report, err := e.write(a)
	if err != nil {
		return err
	}
	if e.output.Path != "" {
		copied, err := report.CopyTo(ctx, e.output)
		if err != nil {
			return e.g.errorf(domain.InvalidRequest, "the export cannot be copied: %v", e.g.voice().Translate(e.g.suggestForce(err).Error())).
				WithHint("%s", e.g.t("It is at %s.", report.Files[0].Path))
		}
		report.Result = &copied
	}
	report = e.g.jsonVoice().Result(report).(exports.Report)
	var signer string
	if e.signer != nil {
		signer = e.signer.Name()
	}
	e.screen().Export(report, signer)
	e.remindOfQuotes(report.Totals)
	return printJSON(e.cmd.OutOrStdout(), report)
}

// remindOfQuotes follows a dossier that may have been meant as one name of several words.
func (e exporter) remindOfQuotes(totals exports.Totals) {
	typed := e.selectors.Chats
	if len(typed) > 1 && len(totals.Chats) > 1 && !strings.Contains(strings.Join(typed, ""), " ") {
		e.g.say(e.cmd.ErrOrStderr(), "If you meant one chat whose name has several words, put the name in quotes.")
	}
}

// write starts the export, and waits until it is in the profile.
func (e exporter) write(a *app.App) (report exports.Report, err error) {
	g, ctx := e.g, e.cmd.Context()
	var id domain.JobID
	if e.signer != nil {
		id, err = a.Exports.StartSigned(ctx, e.selectors, e.request, e.signer)
	} else {
		id, err = a.Exports.Start(ctx, e.selectors, e.request)
	}
	if err != nil {
		return report, err
	}
	bar := newJobBar(e.cmd.ErrOrStderr(), g.voice())
	defer bar.end()
	report, err = a.Exports.Wait(ctx, id, math.MaxInt64/2, bar.show)
	switch {
	case ctx.Err() != nil:
		next := g.t("Job %s goes on when `wamcp serve` or `wamcp sync` next runs, and its files stay in the profile.", id)
		if e.signer != nil { // no other process has the key
			next = g.t("Nothing was signed. Run the command again.")
		}
		return report, g.errorf(domain.Internal, "interrupted ## a command").WithHint("%s", next)
	case err != nil:
		return report, err
	case report.Failure != nil:
		return report, report.Failure
	case report.Result == nil:
		return report, g.errorf(domain.Internal, "the export was cancelled before its file was written")
	}
	return report, nil
}

// suggestForce names the flag in an error about a file that exists, and returns any other error as it is.
func (g *globals) suggestForce(err error) error {
	if !errors.Is(err, exports.ErrExists) {
		return err
	}
	return g.errorf(domain.InvalidRequest, "%v, and only --force replaces it", g.voice().Translate(err.Error())).
		WithHint("%s", g.t("Choose another name, or add --force."))
}
