package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/domain"
)

func logoutCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use: "logout", Short: "Unlink this computer; the archive stays", Args: cobra.NoArgs,
		RunE: g.withApp(app.Local, logout),
	}
}

func logout(cmd *cobra.Command, a *app.App, _ []string) error {
	told, err := a.Connection.Unlink(cmd.Context())
	switch out := cmd.OutOrStdout(); {
	case domain.HasCode(err, domain.NotLinked):
		fmt.Fprintln(out, "No account is linked.")
	case err != nil:
		return err
	case told:
		fmt.Fprintln(out, "Unlinked. The archive stays in", a.Profile)
	default:
		fmt.Fprintln(out, "The keys are deleted, but WhatsApp could not be told. Remove wamcp under Linked devices on the phone.")
	}
	return nil
}
