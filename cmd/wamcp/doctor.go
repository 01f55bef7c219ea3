package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/admin/doctor"
	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/cli/table"
	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/domain/store/profile"
	"wamcp/domain/text"
)

type doctorFlags struct {
	asJSON, send bool
	group        string
}

func doctorCommand(g *globals) *cobra.Command {
	var flags doctorFlags
	cmd := &cobra.Command{
		Use: "doctor", Short: help("Check the installation, and name the fix for what is wrong"),
		Long: help("Checks the installation without connecting. With --live, it instead connects, tests what wamcp assumes of WhatsApp " +
			"in a group made for that, and prints a report that holds no name, number or message."),
		Args: cobra.MatchAll(cobra.NoArgs, func(cmd *cobra.Command, _ []string) error {
			if (flags.send || cmd.Flags().Changed("live")) && strings.TrimSpace(flags.group) == "" {
				return g.usagef("name the test group with --live GROUP")
			}
			return nil
		}),
		RunE: does(func(cmd *cobra.Command, _ []string) (err error) {
			if flags.group != "" {
				return liveDoctor(cmd, g, flags)
			}
			report := examine(cmd, g, g.voiceFor(flags.asJSON))
			if flags.asJSON {
				err = printJSON(cmd.OutOrStdout(), report)
			} else {
				g.printChecks(cmd.OutOrStdout(), report.Checks)
			}
			if err == nil && !report.OK {
				return errReported
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, help("print {ok, checks}"))
	cmd.Flags().StringVar(&flags.group, "live", "", help("check against WhatsApp itself, in the test `group` of this name; it takes up to ten minutes"))
	cmd.Flags().BoolVar(&flags.send, "send", false, help("with --live, also send one message to the group and one to yourself"))
	return cmd
}

func examine(cmd *cobra.Command, g *globals, voice remedy.Voice) doctor.Report {
	ctx := cmd.Context()
	open := func(p profile.Profile, work func(doctor.Subject)) error {
		a, err := app.Open(ctx, p, g.options(cmd))
		if err != nil {
			return err
		}
		defer a.Close()
		return a.Run(ctx, app.Local, func() error {
			work(a.ForDoctor())
			return nil
		})
	}
	return doctor.Examine(ctx, doctor.Request{DataDir: g.dataDir, Profile: g.profile, Timezone: g.timezone, Voice: voice, Open: open})
}

var verdicts = map[doctor.Status]text.Message{
	doctor.OK: "OK ## of a check", doctor.Warn: "WARN ## of a check", doctor.Fail: "FAIL ## of a check",
}

// printChecks leaves long lines to the terminal, so that the commands in them can be pasted.
func (g *globals) printChecks(out io.Writer, checks []doctor.Check) {
	var report table.Table
	for _, check := range checks {
		report.Rows = append(report.Rows, []string{g.t(verdicts[check.Status]), check.Title, text.OneLine(check.Detail)})
		if check.Fix != "" {
			report.Rows = append(report.Rows, []string{"", "", g.t("Fix: %s ## of a check", check.Fix)})
		}
	}
	fmt.Fprint(out, report.Render(endlessWidth))
}
