package main

import (
	"context"
	"log/slog"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/admin/livecheck"
	"wamcp/cmd/wamcp/internal/app"
	"wamcp/domain"
)

// liveDoctor prints the live check's report. It returns no error of the check's own, since
// an error's text can hold a name or a path, and people paste all that they see.
func liveDoctor(cmd *cobra.Command, g *globals, flags doctorFlags) error {
	report := checkLive(cmd, g, flags)
	if !flags.asJSON {
		report.Print(cmd.OutOrStdout())
	} else if err := printJSON(cmd.OutOrStdout(), report); err != nil {
		return err
	}
	if !report.OK {
		return errReported
	}
	return nil
}

func checkLive(cmd *cobra.Command, g *globals, flags doctorFlags) livecheck.Report {
	opening := g.options(cmd)
	if !g.verbose {
		opening.Log = slog.New(slog.DiscardHandler)
	}
	var report *livecheck.Report
	err := g.run(cmd, opening, app.Connected, func(a *app.App) error {
		report = new(runLiveChecks(cmd, g, a, flags))
		return nil
	})
	if report == nil {
		return livecheck.Unopened(version(), err)
	}
	return *report
}

func runLiveChecks(cmd *cobra.Command, g *globals, a *app.App, flags doctorFlags) livecheck.Report {
	line := progressLine{out: cmd.ErrOrStderr()}
	defer line.end()
	opts := livecheck.Options{Version: version(), Group: flags.group, Send: flags.send, Begin: func(name string) { line.show(g.t("Checking %s", name)) }}
	if isTerminal(cmd.InOrStdin()) {
		opts.Approve = func(ctx context.Context, id domain.ActionID) error {
			line.end()
			// The question names the recipient, so it stays off stdout.
			asking := &cobra.Command{}
			asking.SetContext(ctx)
			asking.SetIn(cmd.InOrStdin())
			asking.SetOut(cmd.ErrOrStderr())
			asking.SetErr(cmd.ErrOrStderr())
			return g.approve(asking, a, []string{string(id)})
		}
	}
	return livecheck.Run(cmd.Context(), livecheck.Services{
		Profile: a.Profile, Gate: a.Gate, Archive: a.Archive, Connection: a.Connection,
		History: a.History, Media: a.Media, Exports: a.Exports, Ledger: a.Ledger,
	}, opts)
}
