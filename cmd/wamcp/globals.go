package main

import (
	"cmp"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/admin/launch"
	"wamcp/cmd/wamcp/internal/app"
	"wamcp/domain"
	"wamcp/domain/policy"
	"wamcp/domain/store/profile"
)

const (
	defaultProfile  = profile.Default
	dataDirVariable = "WHATSAPP_MCP_DATA_DIR"
	profileVariable = "WHATSAPP_MCP_PROFILE"
)

// globals are the flags of every command.
type globals struct {
	dataDir, profile, timezone string
	verbose                    bool

	languageOnce sync.Once
	lang         domain.Language
}

func (g *globals) declare(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&g.dataDir, "data-dir", os.Getenv(dataDirVariable), help("folder of all profiles; $WHATSAPP_MCP_DATA_DIR, or else the system's per-user data folder"))
	flags.StringVar(&g.profile, "profile", cmp.Or(os.Getenv(profileVariable), defaultProfile), help("profile to use, one for each account; $WHATSAPP_MCP_PROFILE"))
	flags.StringVar(&g.timezone, "timezone", "", help("IANA zone such as America/Sao_Paulo, instead of the setting or the system's"))
	flags.BoolVar(&g.verbose, "verbose", false, help("log more to stderr; logs never hold message text"))
	root.PersistentPreRunE = does(func(cmd *cobra.Command, args []string) error {
		if cmd.Name() == cobra.ShellCompRequestCmd {
			g.findProfileIn(args)
			g.wordCompletions(root)
		}
		if answersInJSON(cmd) {
			g.useEnglish()
		}
		return g.refuseUnknownProfile(cmd)
	})
}

// flags are the arguments that make another wamcp use this profile. A default is left
// out, unless it is there to override a variable that the other may have too.
func (g *globals) flags() (flags []string) {
	usual := profile.UserPlaces().DataDir(g.profile)
	dir, err := filepath.Abs(cmp.Or(g.dataDir, usual))
	if err == nil && (dir != usual || os.Getenv(dataDirVariable) != "") {
		flags = append(flags, "--data-dir", dir)
	}
	if g.profile != defaultProfile || os.Getenv(profileVariable) != "" {
		flags = append(flags, "--profile", g.profile)
	}
	return flags
}

// command is how a person runs wamcp on this profile.
func (g *globals) command() string { return launch.Command(g.flags()...) }

func (g *globals) options(cmd *cobra.Command) app.Options {
	level := slog.LevelWarn
	if g.verbose {
		level = slog.LevelDebug
	}
	return app.Options{
		Options: policy.Options{Timezone: g.timezone, ForOwner: isOwners(cmd)},
		MayLink: cmd.Annotations[mayLink] != "", Command: g.command(), Version: version(), Log: app.NewLog(cmd.ErrOrStderr(), level),
	}
}

// runner is the body of a cobra command.
type runner = func(cmd *cobra.Command, args []string) error

// does marks the errors of work as failures, as opposed to wrong usage.
func does(work runner) runner {
	return func(cmd *cobra.Command, args []string) error {
		if err := work(cmd, args); err != nil {
			return failed{err}
		}
		return nil
	}
}

// withApp makes a command of work on the profile, which runs in a role meanwhile.
func (g *globals) withApp(role app.Role, work func(cmd *cobra.Command, a *app.App, args []string) error) runner {
	return does(func(cmd *cobra.Command, args []string) error {
		return g.run(cmd, g.options(cmd), role, func(a *app.App) error { return work(cmd, a, args) })
	})
}

// run opens the profile, runs it for as long as work takes, and closes it.
func (g *globals) run(cmd *cobra.Command, opts app.Options, role app.Role, work func(*app.App) error) error {
	a, err := g.open(cmd, opts)
	if err != nil {
		return err
	}
	err = a.Run(cmd.Context(), role, func() error { return work(a) })
	return errors.Join(err, a.Close())
}

func (g *globals) open(cmd *cobra.Command, opts app.Options) (*app.App, error) {
	p, err := profile.Open(g.dataDir, g.profile)
	if err != nil {
		return nil, err
	}
	// An export that is copied out needs no place in a backup, marked or not.
	if cmd.Flags().Changed("output") && (p.IsBackup() || p.MayBeUnmarkedBackup() && !p.IsWritable()) {
		return app.OpenAside(cmd.Context(), p, opts)
	}
	return app.Open(cmd.Context(), p, opts)
}
