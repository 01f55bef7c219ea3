package main

import (
	"cmp"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/service/importer"
	"wamcp/domain/service/importer/source"
	"wamcp/domain/text"
)

func importCommand(g *globals) *cobra.Command {
	var request importer.Request
	var order string
	var senders []string
	var asJSON bool
	cmd := &cobra.Command{
		Use: help("import FILE"), Short: help(`Import the phone's "Export chat" file`),
		Long: help("Adds a chat exported from the phone (a .zip, a .txt or an unzipped folder) to the archive. It needs no linked account.\n" +
			"Importing a file again, or a later export of the same chat, adds only what is new."),
		Example: `  wamcp import "Conversa do WhatsApp com Ana.zip" --me Carlos` + "\n" + `  wamcp import antigo.txt --into "Condomínio"`,
		Args: cobra.MatchAll(cobra.ExactArgs(1), func(*cobra.Command, []string) error {
			request.Senders = map[string]string{}
			for _, pair := range senders {
				i := strings.LastIndex(pair, "=")
				if i <= 0 || i == len(pair)-1 {
					return g.usagef("--sender is NAME=CONTACT, not %q", pair)
				}
				request.Senders[pair[:i]] = pair[i+1:]
			}
			request.DateOrder = source.DateOrder(strings.ToLower(order))
			switch request.DateOrder {
			case "", source.DayFirst, source.MonthFirst, source.YearFirst:
				return nil
			}
			return g.usagef("--date-order is dmy, mdy or ymd, not %q", order)
		}),
		RunE: g.withApp(app.Local, func(cmd *cobra.Command, a *app.App, args []string) error {
			request.Path = args[0]
			request.ZoneStated = g.timezone != ""
			return g.runImport(cmd, a.Importer, request, asJSON)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Name, "name", "", help("name of the imported `chat`; by default as the file says"))
	flags.StringVar(&request.Me, "me", "", help("your `name` in the file"))
	flags.StringArrayVar(&senders, "sender", nil, help("who a name in the file is, as `NAME=CONTACT` or NAME=me; may be repeated"))
	flags.StringVar(&request.Into, "into", "", help("add to the chat with this name, phone number or ID (a `selector`)"))
	flags.StringVar(&order, "date-order", "", help("dmy or mdy, for a file whose dates could be either"))
	flags.BoolVar(&asJSON, "json", false, help("print {chat_id, imported, duplicates, date_order, …}"))
	return cmd
}

func (g *globals) runImport(cmd *cobra.Command, service *importer.Service, request importer.Request, asJSON bool) error {
	voice := g.voiceFor(asJSON)
	bar := newJobBar(cmd.ErrOrStderr(), g.voice())
	if isTerminal(cmd.ErrOrStderr()) {
		request.Progress = func(stage importer.Stage, done, total int) {
			bar.show(jobs.Progress{Stage: string(stage), Messages: done, Total: total})
		}
	}
	results, failure := service.Import(cmd.Context(), voice, request)
	bar.end()
	out := cmd.OutOrStdout()
	for _, result := range results {
		var err error
		if asJSON {
			err = printJSON(out, result)
		} else {
			err = g.describeImport(out, result)
		}
		if err != nil {
			return err
		}
	}
	switch {
	case failure != nil && cmd.Context().Err() != nil:
		return cmd.Context().Err()
	case failure != nil && asJSON:
		return cmp.Or(printJSON(out, domain.Failure{Error: voice.Error(failure)}), failure)
	}
	return failure
}

func (g *globals) describeImport(out io.Writer, r importer.Result) error {
	var report strings.Builder
	line := func(message text.Message, args ...any) {
		report.WriteString(text.OneLine(g.t(message, args...)) + "\n")
	}
	const minute = "2006-01-02 15:04"
	line("Imported %d messages into %s (%s); %d were already there.", r.Imported, r.Name, r.ChatID, r.Duplicates)
	if r.Updated+r.Reattributed > 0 {
		line("Changed:     %d brought up to date, %d given to another sender", r.Updated, r.Reattributed)
	}
	if r.Moved > 0 {
		line("Moved:       %d that were read in another time zone before", r.Moved)
	}
	line("Span:        %s to %s, assuming the time zone %s", r.Span.From.Format(minute), r.Span.To.Add(-time.Second).Format(minute), r.Timezone)
	if r.DateOrder != "" {
		line("Date order:  %s, because %s", r.DateOrder, g.voice().Translate(r.DateEvidence))
	}
	me, matched := "", 0
	for _, sender := range r.Senders {
		if sender.IsMe {
			me = g.t("; you are %s", sender.Name)
		} else if sender.Matched {
			matched++
		}
	}
	if matched > 0 {
		me += g.t("; %d matched to people on WhatsApp", matched)
	}
	line("Senders:     %d%s", len(r.Senders), me)
	if a := r.Attachments; a != (importer.Attachments{}) {
		line("Attachments: %d stored, %d missing, %d left out by the phone", a.Stored, a.Missing, a.Omitted)
	}
	line("SHA-256:     %s", r.SHA256)
	for _, warning := range r.Warnings {
		line("Warning: %s", g.voice().Translate(warning))
	}
	_, err := io.WriteString(out, report.String())
	return err
}
