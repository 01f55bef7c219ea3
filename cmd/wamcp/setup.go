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
		Use: help("setup CLIENT"), Short: help("Print, or write, an MCP client's configuration"), ValidArgsFunction: firstArgument(hosts.IDs()),
		Long: help("Prints the configuration that makes a client start this wamcp on this profile.\n"+
			"With --write, merges it into the client's file, after a backup, and keeps the rest of that file.\n\n"+
			"Clients: %s.", strings.Join(hosts.IDs(), ", ")),
		Example: "  wamcp setup claude-desktop --write\n  wamcp --profile loja setup codex",
		Args: func(_ *cobra.Command, args []string) (err error) {
			if len(args) == 0 {
				return g.usagef("name a client: %s", strings.Join(hosts.IDs(), ", "))
			}
			client, err = hosts.Find(strings.Join(args, " "))
			return err
		},
		RunE: does(func(cmd *cobra.Command, _ []string) error {
			system, target, err := launch.Here(g.dataDir, g.profile)
			if err != nil {
				return err
			}
			if write {
				return g.writeSetup(cmd, client, client.File(system), target)
			}
			snippet, err := client.Snippet(target)
			if err != nil {
				return err
			}
			g.printNote(cmd.ErrOrStderr(), client)
			g.say(cmd.ErrOrStderr(), "Merge this into %s, or add --write to have that done:", client.File(system))
			fmt.Fprint(cmd.OutOrStdout(), snippet)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&write, "write", false, help("merge it into the client's file, after a backup"))
	cmd.AddCommand(setupSpeechCommand(g))
	return cmd
}

func (g *globals) writeSetup(cmd *cobra.Command, client hosts.Client, path string, target launch.Target) error {
	done, err := client.Write(path, target)
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	defer g.printNote(out, client)
	if !done.Changed {
		g.say(out, "%s already has %s. Nothing was changed.", path, target.Name())
		return nil
	}
	g.say(out, "Wrote %s into %s. It starts:\n  %s", target.Name(), path, text.OneLine(strings.Join(done.Words, " ")))
	if done.Backup != "" {
		g.say(out, "The file as it was: %s", done.Backup)
	}
	g.say(out, "Quit %s and open it again. Then ask it: Quem está esperando minha resposta?", client.Title)
	return nil
}

func (g *globals) printNote(out io.Writer, client hosts.Client) {
	if client.Note != "" {
		fmt.Fprintln(out, g.voice().Translate(client.Note))
	}
}
