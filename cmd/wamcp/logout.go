package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/admin/link"
	"wamcp/cmd/wamcp/internal/app"
)

func logoutCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use: "logout", Short: help("Unlink this computer; the archive stays"), Args: cobra.NoArgs,
		RunE: g.withApp(app.Local, logout),
	}
}

func logout(cmd *cobra.Command, a *app.App, _ []string) error {
	outcome, err := linker(a).Unlink(cmd.Context())
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	switch outcome {
	case link.WasNotLinked:
		fmt.Fprintln(out, "No account is linked.")
	case link.Unlinked:
		fmt.Fprintln(out, "Unlinked. The archive stays in", a.Profile)
	case link.KeysDeleted:
		fmt.Fprintln(out, "The keys are deleted, but WhatsApp could not be told. Remove wamcp under Linked devices on the phone.")
	}
	return nil
}
