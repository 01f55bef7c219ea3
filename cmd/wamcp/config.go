package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/domain"
	"wamcp/domain/settings"
	"wamcp/domain/store/profile"
)

func configCommand(g *globals) *cobra.Command {
	get := &cobra.Command{
		Use: help("get [KEY]"), Short: help("Print one setting, or all"), Args: cobra.MaximumNArgs(1), ValidArgsFunction: firstArgument(settings.KeyNames()),
		RunE: g.withApp(app.Local, func(cmd *cobra.Command, a *app.App, args []string) error {
			listed, err := a.Config.Effective(cmd.Context(), strings.Join(args, ""))
			for _, s := range listed {
				if len(args) == 0 {
					fmt.Fprintf(cmd.OutOrStdout(), "%-17s ", s.Key)
				}
				fmt.Fprintln(cmd.OutOrStdout(), s.Value)
			}
			return err
		}),
	}
	var yes bool
	set := &cobra.Command{
		Use: help("set KEY [VALUE]"), Short: help("Change a setting; with no value, return it to its default"),
		Args: cobra.RangeArgs(1, 2), ValidArgsFunction: firstArgument(settings.KeyNames()),
		Example: "  wamcp config set timezone America/Manaus\n  wamcp config set send_allow \"Ana Lima, Família\"",
		RunE: does(func(cmd *cobra.Command, args []string) error {
			key, value := args[0], settings.Default(args[0])
			if len(args) == 2 {
				value = args[1]
			}
			if (key == "speech_key" || key == "timestamp_url") && value == "-" { // which keeps it out of the shell's history
				if _, err := fmt.Fscanln(cmd.InOrStdin(), &value); err != nil {
					return g.errorf(domain.InvalidRequest, "the key must be alone on a line")
				}
			}
			if (settings.IsChatList(key) || settings.IsPersonList(key)) && value != "" {
				return g.run(cmd, g.options(cmd), app.Local, func(a *app.App) error { return a.Config.Set(cmd.Context(), key, value, settings.ByOwner) })
			}
			if key == retentionKey && value != settings.Default(key) {
				return g.run(cmd, g.options(cmd), app.Local, func(a *app.App) error { return g.setRetention(cmd, a, value, yes) })
			}
			// The profile is not opened, so that a setting which keeps it from opening can be mended.
			p, err := profile.Open(g.dataDir, g.profile)
			if err != nil {
				return err
			}
			err = p.Set(cmd.Context(), key, value, settings.ByOwner)
			if host := (settings.Speech{URL: strings.TrimSpace(value)}).RemoteHost(); err == nil && key == "speech_url" && host != "" {
				g.say(cmd.ErrOrStderr(), "Audio that is transcribed will leave this machine and go to %s, unless whisper_model is set.", host)
			}
			return err
		}),
	}
	set.Flags().BoolVar(&yes, "yes", false, help("skip the question that a setting which deletes asks"))
	cmd := &cobra.Command{Use: "config", Short: help("Read and change settings"), Args: cobra.NoArgs, RunE: get.RunE}
	cmd.AddCommand(get, set, repairCommand(g))
	return cmd
}

func repairCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use: "repair", Short: help("Return to the last good settings, if they are missing or damaged"), Args: cobra.NoArgs,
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
				g.say(out, "The settings are sound. Nothing was changed.")
				return nil
			case done.Restored:
				g.say(out, "The settings are again as wamcp last saved them, without any edit made to the file since.")
			default:
				g.say(out, "There were no good settings to return to, so the defaults apply: every chat can be read and written to.")
			}
			if done.SetAside != "" {
				g.say(out, "The file as it was: %s", done.SetAside)
			}
			g.say(out, "Check the rules with `%s config get`.", g.command())
			return nil
		}),
	}
}
