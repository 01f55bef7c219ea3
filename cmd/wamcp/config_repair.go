package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"wamcp/domain/store/profile"
)

func repairCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use: "repair", Short: "Return to the last good settings, if they are missing or damaged", Args: cobra.NoArgs,
		RunE: does(func(cmd *cobra.Command, _ []string) error {
			p, err := profile.Open(g.dataDir, g.profile)
			if err != nil {
				return err
			}
			done, err := p.RepairSettings(cmd.Context())
			out := cmd.OutOrStdout()
			switch {
			case err != nil:
				return err
			case !done.Needed:
				fmt.Fprintln(out, "The settings are sound. Nothing was changed.")
				return nil
			case done.Restored:
				fmt.Fprintln(out, "The settings are again as wamcp last saved them, without any edit made to the file since.")
			default:
				fmt.Fprintln(out, "There were no good settings to return to, so the defaults apply: every chat can be read and written to.")
			}
			if done.SetAside != "" {
				fmt.Fprintln(out, "The file as it was:", done.SetAside)
			}
			fmt.Fprintf(out, "Check the rules with `%s config get`.\n", g.command())
			return nil
		}),
	}
}
