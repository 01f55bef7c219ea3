package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/doctor"
)

func doctorCommand(g *globals) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check the installation, and name the fix for what is wrong", Args: cobra.NoArgs,
		RunE: does(func(cmd *cobra.Command, _ []string) (err error) {
			report, out := doctor.Examine(cmd.Context(), g.dataDir, g.profile, g.options(cmd)), cmd.OutOrStdout()
			if asJSON {
				err = printJSON(out, report)
			} else {
				for _, check := range report.Checks {
					fmt.Fprintf(out, "%-4s  %-11s %s\n", strings.ToUpper(string(check.Status)), check.Name, printable(check.Detail))
					if check.Fix != "" {
						fmt.Fprintf(out, "%17s Fix: %s\n", "", check.Fix)
					}
				}
			}
			if err == nil && !report.OK {
				return errReported
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {ok, checks}")
	return cmd
}
