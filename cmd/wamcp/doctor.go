package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/admin/doctor"
)

type doctorFlags struct {
	asJSON, send bool
	group        string
}

func doctorCommand(g *globals) *cobra.Command {
	var flags doctorFlags
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check the installation, and name the fix for what is wrong",
		Long: "Checks the installation without connecting. With --live, it instead connects, tests what wamcp assumes of WhatsApp\n" +
			"in a group made for that, and prints a report that holds no name, number or message.",
		Args: cobra.MatchAll(cobra.NoArgs, func(cmd *cobra.Command, _ []string) error {
			if (flags.send || cmd.Flags().Changed("live")) && strings.TrimSpace(flags.group) == "" {
				return errors.New("name the test group with --live GROUP")
			}
			return nil
		}),
		RunE: does(func(cmd *cobra.Command, _ []string) (err error) {
			if flags.group != "" {
				return liveDoctor(cmd, g, flags)
			}
			report, out := doctor.Examine(cmd.Context(), g.dataDir, g.profile, g.options(cmd)), cmd.OutOrStdout()
			if flags.asJSON {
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
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print {ok, checks}")
	cmd.Flags().StringVar(&flags.group, "live", "", "check against WhatsApp itself, in the test `group` of this name; it takes up to ten minutes")
	cmd.Flags().BoolVar(&flags.send, "send", false, "with --live, also send one message to the group and one to yourself")
	return cmd
}
