package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/cli/demo"
)

func demoCommand(g *globals) *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use: "demo", Short: "Link, read, export and send, on an invented account", Args: cobra.NoArgs,
		Long: "Runs the main job through an MCP client, against a simulated WhatsApp in this process.\n" +
			"It needs no phone and no network, and does not touch your profile.",
		RunE: does(func(cmd *cobra.Command, _ []string) (err error) {
			if output == "" {
				output, err = os.MkdirTemp("", "wamcp-demo-")
			} else {
				err = os.MkdirAll(output, 0o700)
			}
			if err != nil {
				return fmt.Errorf("making a folder for the exports: %w", err)
			}
			opts := g.options(cmd)
			opts.Timezone = cmp.Or(opts.Timezone, "America/Sao_Paulo")
			s, err := app.OpenSandbox(cmd.Context(), opts)
			if err != nil {
				return err
			}
			err = s.Run(cmd.Context(), app.Connected, func() error { return demo.Run(cmd.Context(), s, cmd.OutOrStdout(), output) })
			return errors.Join(err, s.Close())
		}),
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "`folder` for the exported files; by default a new temporary one")
	return cmd
}
