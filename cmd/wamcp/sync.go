package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/domain"
	"wamcp/domain/waits"
)

func syncCommand(g *globals) *cobra.Command {
	var stay bool
	cmd := &cobra.Command{
		Use: "sync", Short: help("Keep the archive current, with no MCP client"), Args: cobra.NoArgs,
		Long: help("Holds the connection until interrupted, or stands by while another wamcp process holds it.\n" +
			"It fails when the account is not linked, or when WhatsApp ends the session for good."),
		RunE: g.withApp(app.Serving, func(cmd *cobra.Command, a *app.App, _ []string) error {
			ctx := cmd.Context()
			for last := (domain.State{}); ; {
				report, err := a.Connection.Report(ctx)
				switch {
				case ctx.Err() != nil:
					return nil //nolint:nilerr // an interruption is how sync ends
				case err != nil:
					return err
				case report.Problem == domain.OtherAccount && !stay:
					return cmp.Or(a.Connection.CheckKeys(ctx), report.Err()) // which names the two numbers
				case report.NeedsPerson() && !stay:
					return report.Err()
				case report.Connection != last.Connection || report.Problem != last.Problem:
					last = report.State
					fmt.Fprintln(cmd.ErrOrStderr(), time.Now().Format(time.DateTime), last.Connection, last.Problem)
					if last.NeedsPerson() {
						fmt.Fprintln(cmd.ErrOrStderr(), g.voice().Say(last.Advice()))
					}
				}
				waits.Sleep(ctx, 250*time.Millisecond)
			}
		}),
	}
	cmd.Flags().BoolVar(&stay, "stay", false, help("wait for a new link instead of failing, as a service should"))
	return cmd
}
