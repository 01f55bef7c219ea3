package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"wamcp/domain/text"
	"wamcp/exports"
)

func verifyCommand(g *globals) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: help("verify PATH"), Short: help("Check an export against its hashes"), Args: cobra.ExactArgs(1),
		Long: help("Checks every file of an export against its manifest, and fails if one is changed, missing or added.\n" +
			"PATH is one of its files, its folder or its .sha256 manifest. No profile is needed."),
		RunE: does(func(cmd *cobra.Command, args []string) error {
			results, err := exports.Verify(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			intact := !slices.ContainsFunc(results, func(v exports.Verification) bool { return !v.Intact() })
			if asJSON {
				err = printJSON(cmd.OutOrStdout(), struct {
					OK      bool                   `json:"ok"`
					Exports []exports.Verification `json:"exports"`
				}{intact, results})
			} else {
				g.printVerifications(cmd.OutOrStdout(), results)
			}
			if err == nil && !intact {
				return errReported
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, help("print the result as JSON"))
	return cmd
}

func (g *globals) printVerifications(w io.Writer, results []exports.Verification) {
	for _, v := range results {
		for _, name := range v.Changed {
			fmt.Fprintln(w, "CHANGED", text.OneLine(name))
		}
		for _, name := range v.Missing {
			fmt.Fprintln(w, "MISSING", text.OneLine(name))
		}
		for _, name := range v.Added {
			fmt.Fprintln(w, "ADDED", text.OneLine(name))
		}
		g.say(w, "%d of %d files match %s\nThat manifest's SHA-256 is %s",
			v.Files-len(v.Changed)-len(v.Missing), v.Files, text.OneLine(v.Manifest), v.SHA256)
	}
}
