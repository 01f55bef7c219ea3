package main

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"wamcp/domain/text"
	"wamcp/exports"
)

func verifyCommand(g *globals) *cobra.Command {
	var asJSON bool
	var rootFiles []string
	cmd := &cobra.Command{
		Use: help("verify PATH"), Short: help("Check an export against its hashes"), Args: cobra.ExactArgs(1),
		Long: help("Checks every file of an export against its manifest, and its timestamp and signatures if it has any.\n" +
			"It fails if a file is changed, missing or added, or if a timestamp or a signature is invalid.\n" +
			"PATH is one of its files, its folder, its zip, or a signed PDF alone. No profile is needed."),
		RunE: does(func(cmd *cobra.Command, args []string) error {
			roots, err := exports.TrustAlso(rootFiles)
			if err != nil {
				return err
			}
			results, err := exports.Verify(cmd.Context(), args[0], roots)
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
	cmd.Flags().StringArrayVar(&rootFiles, "ca", nil, help("also trust the root certificates in `FILE`, such as ICP-Brasil's"))
	return cmd
}

func (g *globals) printVerifications(w io.Writer, results []exports.Verification) {
	for _, v := range results {
		list := func(word string, names []string) {
			for _, name := range names {
				fmt.Fprintln(w, word, text.OneLine(name))
			}
		}
		list("CHANGED", v.Changed)
		list("MISSING", v.Missing)
		list("ADDED", v.Added)
		list("INVALID", v.Invalid)
		if v.Manifest != "" {
			g.say(w, "%d of %d files match %s\nThat manifest's SHA-256 is %s",
				v.Files-len(v.Changed)-len(v.Missing), v.Files, text.OneLine(v.Manifest), v.SHA256)
		}
		for _, finding := range v.Findings(g.language(), time.Local) {
			fmt.Fprintln(w, text.OneLine(finding.Text))
		}
	}
}
