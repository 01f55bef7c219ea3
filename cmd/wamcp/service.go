package main

import (
	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/admin/autostart"
	"wamcp/cmd/wamcp/internal/admin/launch"
)

func serviceCommand(g *globals) *cobra.Command {
	with := func(work func(*cobra.Command, autostart.Service, launch.Target) error) runner {
		return does(func(cmd *cobra.Command, _ []string) error {
			system, target, err := launch.Here(g.dataDir, g.profile)
			if err != nil {
				return err
			}
			s, err := autostart.For(system, target)
			if err != nil {
				return err
			}
			return work(cmd, s, target)
		})
	}
	install := &cobra.Command{
		Use: "install", Short: help("Start it now and at every login; run this again after moving wamcp"), Args: cobra.NoArgs,
		RunE: with(func(cmd *cobra.Command, s autostart.Service, target launch.Target) error {
			if err := target.Lasting(); err != nil {
				return err
			}
			if err := s.Install(cmd.Context()); err != nil {
				return err
			}
			entry, log := s.Describe()
			g.say(cmd.OutOrStdout(), "Installed %s, and started it.\nIts log: %s", entry, log)
			return nil
		}),
	}
	uninstall := &cobra.Command{
		Use: "uninstall", Short: help("Stop it and remove it; the link and the archive stay"), Args: cobra.NoArgs,
		RunE: with(func(cmd *cobra.Command, s autostart.Service, _ launch.Target) error {
			entry, _ := s.Describe()
			switch found, err := s.Uninstall(cmd.Context()); {
			case err != nil:
				return err
			case found:
				g.say(cmd.OutOrStdout(), "Stopped and removed %s.", entry)
			default:
				g.say(cmd.OutOrStdout(), "This profile has no service.")
			}
			return nil
		}),
	}
	cmd := &cobra.Command{
		Use: "service", Short: help("Keep `wamcp sync` running while you are logged in"), Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return g.usagef("say %s or %s", install.Use, uninstall.Use) },
	}
	cmd.AddCommand(install, uninstall)
	return cmd
}
