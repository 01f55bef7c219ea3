package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/admin/hosts"
	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/cli/qr"
	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/domain"
	"wamcp/domain/phone"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
	"wamcp/domain/whatsapp/connection"
)

const banWarning = `wamcp is an unofficial client. WhatsApp's terms do not allow such clients, and
it can ban an account that uses one, even at low volume. If you cannot take that
risk, press Ctrl-C and use "%s import" on chats exported from the phone.
`

// syncQuiet is how long the phone must have sent nothing for auth to stop waiting.
const syncQuiet = 4 * time.Second

// mayLink annotates the commands that can link a profile.
const mayLink = "may link"

type authFlags struct {
	phone                 string
	noOpen, qrText, reset bool
}

func authCommand(g *globals) *cobra.Command {
	var flags authFlags
	cmd := &cobra.Command{
		Use: "auth", Short: "Link your WhatsApp, by QR code or by a code to type", Args: cobra.NoArgs,
		Annotations: map[string]string{mayLink: "true"},
		Long: "Links this computer to your WhatsApp as a linked device, then shows the phone's history arriving.\n" +
			"Once linked it is safe to interrupt: the next wamcp process resumes the sync.",
		RunE: g.withApp(app.Local, func(cmd *cobra.Command, a *app.App, _ []string) error {
			display := newDisplay(cmd, flags)
			defer display.Close()
			switch err := link(cmd, a, flags, display); {
			case errors.Is(err, connection.ErrLinked):
				fmt.Fprintln(cmd.ErrOrStderr(), "This profile is already linked. To link it anew, add --reset.")
			case err != nil:
				return err
			}
			return followSync(cmd, g, a, display)
		}),
	}
	cmd.Flags().StringVar(&flags.phone, "phone", "", "link by typing a code on the phone that has this `number`")
	cmd.Flags().BoolVar(&flags.noOpen, "no-open", false, "do not also show the QR code and later steps in the browser")
	cmd.Flags().BoolVar(&flags.qrText, "qr-text", false, "print each raw QR code as a line on stdout, instead of drawing it")
	cmd.Flags().BoolVar(&flags.reset, "reset", false, "unlink first; the archive stays")
	return cmd
}

func newDisplay(cmd *cobra.Command, flags authFlags) *qr.Display {
	return &qr.Display{Terminal: cmd.ErrOrStderr(), Keyboard: cmd.InOrStdin(), Browser: !flags.noOpen}
}

func link(cmd *cobra.Command, a *app.App, flags authFlags, display *qr.Display) error {
	ctx, out := cmd.Context(), cmd.ErrOrStderr()
	number, err := ownNumber(ctx, a, flags.phone)
	if err != nil {
		return err
	}
	if flags.reset {
		if _, err := a.Connection.Unlink(ctx); err != nil && !domain.HasCode(err, domain.NotLinked) {
			return err
		}
	}
	warned := false
	show := func(code string) {
		if !warned {
			warned = true
			fmt.Fprintf(out, "%s\nOn the phone, open WhatsApp > Linked devices > Link a device.\n", fmt.Sprintf(banWarning, a.Command))
		}
		switch {
		case number != "":
			fmt.Fprintf(out, "Choose \"Link with phone number instead\" on %s, and type:\n", number)
			fmt.Fprintln(cmd.OutOrStdout(), code)
		case flags.qrText:
			fmt.Fprintln(cmd.OutOrStdout(), code)
		default:
			display.Show(code)
		}
	}
	err = a.Connection.Link(ctx, domain.Pairing{
		Phone: number, Show: show, Renewed: display.Renewed, Passkey: display.Passkey, Compare: display.Compare,
		Warn: func(advice domain.Advice) {
			fmt.Fprintf(out, "Warning: %s\n\n", remedy.Voice{Terminal: true}.Say(advice))
		},
	})
	if err != nil {
		display.Failed(err, a.Command)
	}
	return err
}

// ownNumber reads --phone as E.164.
func ownNumber(ctx context.Context, a *app.App, typed string) (number string, err error) {
	if typed == "" {
		return "", nil
	}
	err = a.Gate.ReadUnrestricted(ctx, func(r *archive.Reader) error {
		if readings := phone.Readings(typed, r.Country()); len(readings) > 0 {
			number = readings[0]
		}
		return nil
	})
	if err == nil && number == "" {
		err = domain.Errorf(domain.InvalidRequest, "--phone is not a whole phone number").WithHint("Give it with its country and area codes, such as +55 11 90000-0000.")
	}
	return number, err
}

func followSync(cmd *cobra.Command, g *globals, a *app.App, display *qr.Display) error {
	ctx, out := cmd.Context(), cmd.OutOrStdout()
	// The account is linked, and has to be shown so, even if Ctrl-C has just been pressed.
	me, err := archive.Query(context.WithoutCancel(ctx), a.Archive, archive.Unrestricted, (*archive.Reader).Me)
	if err != nil {
		return err
	}
	next := g.command() + " setup CLIENT --write"
	display.Linked(me.Phone, next, hosts.IDs())
	fmt.Fprintf(cmd.ErrOrStderr(), "Linked to %s. Keep WhatsApp open on the phone while its history arrives; Ctrl-C is safe.\n", me.Phone)
	a.Connect()
	line := progressLine{out: cmd.ErrOrStderr()}
	progress, err := a.History.FollowSync(ctx, syncQuiet, func(p history.SyncProgress) { line.show(describeSync(p)) })
	line.end()
	if err != nil && ctx.Err() == nil {
		return err
	}
	fmt.Fprintf(out, "%s is linked, with %d messages in %d chats so far. Any more history arrives while wamcp runs.\n", me.Phone, progress.Messages, progress.Chats)
	if progress.Lost > 0 {
		fmt.Fprintf(out, "%d pieces of the phone's history could not be downloaded. wamcp keeps asking for them; `%s doctor` tells how that stands.\n", progress.Lost, g.command())
	}
	fmt.Fprintf(out, "Next, run `%s`, where CLIENT is one of: %s.\n", next, strings.Join(hosts.IDs(), ", "))
	return nil
}

func describeSync(p history.SyncProgress) string {
	text := fmt.Sprintf("Syncing: %d messages in %d chats", p.Messages, p.Chats)
	if !p.Oldest.IsZero() {
		text += ", back to " + p.Oldest.Format(time.DateOnly)
	}
	if p.Percent > 0 {
		text += fmt.Sprintf(" (%s history %d%%)", p.Stage, p.Percent)
	}
	return text
}
