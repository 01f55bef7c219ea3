package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/admin/hosts"
	"wamcp/cmd/wamcp/internal/admin/launch"
	"wamcp/domain/text"
)

func setupCommand(g *globals) *cobra.Command {
	var write bool
	var client hosts.Client
	cmd := &cobra.Command{
		Use: "setup CLIENT", Short: "Print, or write, an MCP client's configuration", ValidArgsFunction: firstArgument(hosts.IDs()),
		Long: "Prints the configuration that makes a client start this wamcp on this profile.\n" +
			"With --write, merges it into the client's file, after a backup, and keeps the rest of that file.\n\n" +
			"Clients: " + strings.Join(hosts.IDs(), ", ") + ".",
		Example: "  wamcp setup claude-desktop --write\n  wamcp --profile loja setup codex",
		Args: func(_ *cobra.Command, args []string) (err error) {
			if len(args) == 0 {
				return fmt.Errorf("name a client: %s", strings.Join(hosts.IDs(), ", "))
			}
			client, err = hosts.Find(strings.Join(args, " "))
			return err
		},
		RunE: does(func(cmd *cobra.Command, _ []string) error {
			system, target, err := g.launch()
			if err != nil {
				return err
			}
			if write {
				return writeSetup(cmd, client, client.File(system), target)
			}
			snippet, err := client.Snippet(target)
			if err != nil {
				return err
			}
			printNote(cmd.ErrOrStderr(), client)
			fmt.Fprintf(cmd.ErrOrStderr(), "Merge this into %s, or add --write to have that done:\n", client.File(system))
			fmt.Fprint(cmd.OutOrStdout(), snippet)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&write, "write", false, "merge it into the client's file, after a backup")
	cmd.AddCommand(setupSpeechCommand(g))
	return cmd
}

// launch is this user's system, and how its programs start this wamcp on this profile.
func (g *globals) launch() (launch.System, launch.Target, error) {
	system, err := launch.ThisSystem()
	if err != nil {
		return system, launch.Target{}, err
	}
	target, err := launch.Self(g.dataDir, g.profile)
	return system, target, err
}

func writeSetup(cmd *cobra.Command, client hosts.Client, path string, target launch.Target) error {
	done, err := client.Write(path, target)
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	defer printNote(out, client)
	if !done.Changed {
		fmt.Fprintf(out, "%s already has %s. Nothing was changed.\n", path, target.Name())
		return nil
	}
	fmt.Fprintf(out, "Wrote %s into %s. It starts:\n  %s\n", target.Name(), path, text.OneLine(strings.Join(done.Words, " ")))
	if done.Backup != "" {
		fmt.Fprintln(out, "The file as it was:", done.Backup)
	}
	fmt.Fprintf(out, "Quit %s and open it again. Then ask it: Quem está esperando minha resposta?\n", client.Title)
	return nil
}

func printNote(out io.Writer, client hosts.Client) {
	if client.Note != "" {
		fmt.Fprintln(out, client.Note)
	}
}
