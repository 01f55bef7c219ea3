package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/web/opener"
	"wamcp/cmd/wamcp/internal/web/screens"
	"wamcp/domain/waits"
)

// idleLife is how long open stays once no tab is open and nothing is under way. After a double click it may have no window to close.
const idleLife = 30 * time.Minute

func openCommand(g *globals) *cobra.Command {
	var sandbox bool
	cmd := &cobra.Command{
		Use: "open", Short: "Open wamcp's page in the browser", Args: cobra.NoArgs,
		RunE: does(func(cmd *cobra.Command, _ []string) error {
			show := func(ctx context.Context, a *app.App, ready func(context.Context) error) error {
				if ready != nil {
					if err := ready(ctx); err != nil {
						return err
					}
				}
				return showPage(ctx, cmd, a)
			}
			if sandbox {
				return serveSandbox(cmd.Context(), g.options(cmd), show)
			}
			return g.run(cmd, g.options(cmd), app.Serving, func(a *app.App) error { return show(cmd.Context(), a, nil) })
		}),
	}
	cmd.Flags().BoolVar(&sandbox, "sandbox", false, "show an invented account; nothing reaches WhatsApp")
	return cmd
}

// showPage opens the page, and serves it until it is closed or left alone.
func showPage(ctx context.Context, cmd *cobra.Command, a *app.App) error {
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	page := &screens.Page{App: a, Quit: quit}
	defer page.Close()
	go opener.Tidy()
	site, err := page.Site()
	if err != nil {
		return err
	}
	file, err := page.Open("")
	if err != nil {
		return err
	}
	fmt.Fprintln(cmd.ErrOrStderr(), file)
	for waits.Sleep(ctx, time.Minute) && site.IdleFor() < idleLife {
	}
	return nil
}
