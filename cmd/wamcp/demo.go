package main

import (
	"cmp"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/cli/demo"
	"wamcp/domain"
)

func demoCommand(g *globals) *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use: "demo", Short: help("Link, read, export and send, on an invented account"), Args: cobra.NoArgs,
		Long: help("Runs the main job through an MCP client, against a simulated WhatsApp in this process.\n" +
			"It needs no phone and no network, and does not touch your profile."),
		RunE: does(func(cmd *cobra.Command, _ []string) (err error) {
			if output == "" {
				output, err = os.MkdirTemp("", "wamcp-demo-")
			} else {
				err = os.MkdirAll(output, 0o700)
			}
			if err != nil {
				return g.errorf(domain.InvalidRequest, "making a folder for the exports: %v", err)
			}
			opts := g.options(cmd)
			opts.Timezone = cmp.Or(opts.Timezone, "America/Sao_Paulo")
			s, err := app.OpenSandbox(cmd.Context(), opts)
			if err != nil {
				return err
			}
			err = s.Run(cmd.Context(), app.Connected, func() error { return demo.Run(cmd.Context(), s, cmd.OutOrStdout(), g.language(), output) })
			return errors.Join(err, s.Close())
		}),
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", help("`folder` for the exported files; by default a new temporary one"))
	return cmd
}
