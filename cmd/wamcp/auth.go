package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/admin/hosts"
	"wamcp/cmd/wamcp/internal/admin/link"
	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/cli/qr"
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
			display := g.newDisplay(cmd)
			defer display.Close()
			display.Browser = !noOpen
			display.RawQR = qrText
			err := linkAccount(cmd.Context(), a, request, display)
			if errors.Is(err, connection.ErrLinked) {
				fmt.Fprintln(cmd.ErrOrStderr(), "This profile is already linked. To link it anew, add --reset.")
			} else if err != nil {
				return err
			}
			return followSync(cmd, g, a, display)
		}),
	}
	cmd.Flags().StringVar(&request.Phone, "phone", "", help("link by typing a code on the phone that has this `number`"))
	cmd.Flags().BoolVar(&noOpen, "no-open", false, help("do not also show the QR code and later steps in the browser"))
	cmd.Flags().BoolVar(&qrText, "qr-text", false, help("print each raw QR code as a line on stdout, instead of drawing it"))
	cmd.Flags().BoolVar(&request.Reset, "reset", false, help("unlink first; the archive stays"))
	return cmd
}

func linker(a *app.App) link.Service { return link.Service{Connection: a.Connection, Gate: a.Gate} }

func (g *globals) newDisplay(cmd *cobra.Command) *qr.Display {
	return &qr.Display{Terminal: cmd.ErrOrStderr(), Stdout: cmd.OutOrStdout(), Keyboard: cmd.InOrStdin(), Browser: true, Voice: g.voice()}
}

func linkAccount(ctx context.Context, a *app.App, request link.Request, display *qr.Display) error {
	err := linker(a).Link(ctx, request, display)
	if err != nil {
		display.Failed(err)
	}
	return err
}

// followSync announces a linked account, and shows its history arriving.
func followSync(cmd *cobra.Command, g *globals, a *app.App, display *qr.Display) error {
	ctx, out := cmd.Context(), cmd.OutOrStdout()
	// The account is linked, and has to be shown so, even if Ctrl-C has just been pressed.
	number, err := linker(a).Number(context.WithoutCancel(ctx))
	if err != nil {
		return err
	}
	next := g.command() + " setup CLIENT --write"
	clients := strings.Join(hosts.IDs(), ", ")
	display.Linked(number, next, clients)
	fmt.Fprintf(cmd.ErrOrStderr(), "Linked to %s. Keep WhatsApp open on the phone while its history arrives; Ctrl-C is safe.\n", number)
	a.Connect()
	line := progressLine{out: cmd.ErrOrStderr()}
	progress, err := a.History.FollowSync(ctx, syncQuiet, func(p history.SyncProgress) { line.show(describeSync(p)) })
	line.end()
	if err != nil && ctx.Err() == nil {
		return err
	}
	fmt.Fprintf(out, "%s is linked, with %d messages in %d chats so far. Any more history arrives while wamcp runs.\n", number, progress.Messages, progress.Chats)
	if progress.Lost > 0 {
		fmt.Fprintf(out, "%d pieces of the phone's history could not be downloaded. wamcp keeps asking for them; `%s doctor` tells how that stands.\n", progress.Lost, g.command())
	}
	fmt.Fprintf(out, "Next, run `%s`, where CLIENT is one of: %s.\n", next, clients)
	return nil
}

func describeSync(p history.SyncProgress) string {
	line := fmt.Sprintf("Syncing: %d messages in %d chats", p.Messages, p.Chats)
	if !p.Oldest.IsZero() {
		line += ", back to " + p.Oldest.Format(time.DateOnly)
	}
	if p.Percent > 0 {
		line += fmt.Sprintf(" (%s history %d%%)", p.Stage, p.Percent)
	}
	return line
}
