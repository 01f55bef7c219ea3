package main

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/admin/hosts"
	"wamcp/cmd/wamcp/internal/admin/link"
	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/cli/qr"
	"wamcp/cmd/wamcp/internal/web/screens"
	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/whatsapp/connection"
)

// syncQuiet is how long the phone must have sent nothing for auth to stop waiting.
const syncQuiet = 4 * time.Second

// mayLink annotates the commands that can link a profile.
const mayLink = "may link"

func authCommand(g *globals) *cobra.Command {
	var request link.Request
	var noOpen, qrText bool
	cmd := &cobra.Command{
		Use: "auth", Short: help("Link your WhatsApp, by QR code or by a code to type"), Args: cobra.NoArgs,
		Annotations: map[string]string{mayLink: "true"},
		Long: help("Links this computer to your WhatsApp as a linked device, then shows the phone's history arriving.\n" +
			"Once linked it is safe to interrupt: the next wamcp process resumes the sync."),
		RunE: g.withApp(app.Local, func(cmd *cobra.Command, a *app.App, _ []string) error {
			display := g.newDisplay(cmd, a)
			defer display.Close()
			if noOpen {
				display.Page = nil
			}
			display.RawQR = qrText
			err := linkAccount(cmd.Context(), a, request, display)
			if errors.Is(err, connection.ErrLinked) {
				g.say(cmd.ErrOrStderr(), "This profile is already linked. To link it anew, add --reset.")
			} else if err != nil {
				return err
			}
			return followSync(cmd, g, a)
		}),
	}
	cmd.Flags().StringVar(&request.Phone, "phone", "", help("link by typing a code on the phone that has this `number`"))
	cmd.Flags().BoolVar(&noOpen, "no-open", false, help("do not also show the QR code and later steps in the browser"))
	cmd.Flags().BoolVar(&qrText, "qr-text", false, help("print each raw QR code as a line on stdout, instead of drawing it"))
	cmd.Flags().BoolVar(&request.Reset, "reset", false, help("unlink first; the archive stays"))
	return cmd
}

func linker(a *app.App) link.Service { return link.Service{Connection: a.Connection, Gate: a.Gate} }

// newDisplay must be closed before the App's work returns.
func (g *globals) newDisplay(cmd *cobra.Command, a *app.App) *qr.Display {
	attempt := link.NewAttempt()
	return &qr.Display{
		Terminal: cmd.ErrOrStderr(), Stdout: cmd.OutOrStdout(), Keyboard: cmd.InOrStdin(), Voice: g.voice(),
		Attempt: attempt, Page: &screens.Page{App: a, Linking: attempt},
	}
}

func linkAccount(ctx context.Context, a *app.App, request link.Request, display *qr.Display) error {
	err := linker(a).Link(ctx, request, display)
	display.Attempt.End(err)
	return err
}

// followSync announces a linked account, and shows its history arriving.
func followSync(cmd *cobra.Command, g *globals, a *app.App) error {
	ctx, out := cmd.Context(), cmd.OutOrStdout()
	// The account is linked, and has to be shown so, even if Ctrl-C has just been pressed.
	number, err := linker(a).Number(context.WithoutCancel(ctx))
	if err != nil {
		return err
	}
	g.say(cmd.ErrOrStderr(), "Linked to %s. Keep WhatsApp open on the phone while its history arrives; Ctrl-C is safe.", number)
	a.Connect()
	line := progressLine{out: cmd.ErrOrStderr()}
	progress, err := a.History.FollowSync(ctx, syncQuiet, func(p history.SyncProgress) { line.show(g.describeSync(p)) })
	line.end()
	if err != nil && ctx.Err() == nil {
		return err
	}
	g.say(out, "%s is linked, with %s so far. Any more history arrives while wamcp runs.", number, g.describeTotals(progress.Totals))
	if progress.Lost > 0 {
		g.say(out, "Pieces of the phone's history that could not be downloaded: %d. wamcp keeps asking for them; `%s doctor` tells how that stands.", progress.Lost, g.command())
	}
	g.say(out, "Next, run `%s setup CLIENT --write`, where CLIENT is one of: %s.", g.command(), strings.Join(hosts.IDs(), ", "))
	return nil
}

func (g *globals) describeTotals(t domain.Totals) string {
	if t.Chats == 1 {
		return g.t("%s in 1 chat ## messages", g.words().Messages(t.Messages))
	}
	return g.t("%s in %s chats ## messages", g.words().Messages(t.Messages), g.words().Number(t.Chats))
}

func (g *globals) describeSync(p history.SyncProgress) string {
	line := g.t("Syncing: %s", g.describeTotals(p.Totals))
	if !p.Oldest.IsZero() {
		line += g.t(", back to %s ## a date", g.words().Date(p.Oldest))
	}
	if p.Percent > 0 {
		line += g.t(" (%d%% of this stage) ## of the history", p.Percent)
	}
	return line
}
