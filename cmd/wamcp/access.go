package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/web/access"
	"wamcp/domain/store/profile"
	"wamcp/domain/text"
)

func accessCommand(g *globals) *cobra.Command {
	// Listing only locates the profile, so that it creates nothing.
	list := &cobra.Command{Use: "list", Short: "List the OAuth clients and what they may do", Args: cobra.NoArgs, RunE: g.withAccess(profile.Locate, listClients)}
	token := &cobra.Command{Use: "token", Short: "Print the bearer token", Args: cobra.NoArgs, RunE: g.withAccess(profile.Open, printToken)}
	password := &cobra.Command{
		Use: "password", Short: "Set the password of the consent and approval pages", Args: cobra.NoArgs, RunE: g.withAccess(profile.Open, setPassword),
		Long: "Asks for the password at a terminal, and otherwise reads the first line of stdin. Clients that are connected stay so.",
	}
	cmd := &cobra.Command{Use: "access", Short: "Say who may use `serve --http`", Args: cobra.NoArgs, RunE: list.RunE}
	cmd.AddCommand(list, token, password, addClientCommand(g), revokeCommand(g))
	return cmd
}

// withAccess makes a command of work on the access store. It opens no App, so access can be revoked even if the archive is damaged.
func (g *globals) withAccess(find func(dataDir, name string) (profile.Profile, error), work func(*cobra.Command, *access.Store, []string) error) runner {
	return does(func(cmd *cobra.Command, args []string) error {
		p, err := find(g.dataDir, g.profile)
		if err != nil {
			return err
		}
		return work(cmd, access.NewStore(p, time.Now), args)
	})
}

func printToken(cmd *cobra.Command, store *access.Store, _ []string) error {
	state, err := store.ReadOrCreate(cmd.Context())
	if err == nil {
		fmt.Fprintln(cmd.OutOrStdout(), state.Token)
		noteTokenVariable(cmd)
	}
	return err
}

func noteTokenVariable(cmd *cobra.Command) {
	if os.Getenv(tokenVariable) != "" {
		fmt.Fprintf(cmd.ErrOrStderr(), "A server started with $%s takes that token instead, until it is started without it.\n", tokenVariable)
	}
}

func listClients(cmd *cobra.Command, store *access.Store, _ []string) error {
	state, err := store.Read()
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "CLIENT\tMAY\tLAST TOKEN\tREDIRECTS TO\tNAME")
	for _, c := range state.Clients {
		may := cmp.Or(strings.Join(state.Scopes(c.ID), ","), "nothing")
		used := "never"
		if !c.Used.IsZero() {
			used = c.Used.Local().Format("2006-01-02 15:04")
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", c.ID, may, used, strings.Join(c.RedirectURIs, " "), text.OneLine(c.Name))
	}
	return table.Flush()
}

func addClientCommand(g *globals) *cobra.Command {
	var public bool
	cmd := &cobra.Command{
		Use: "add-client NAME REDIRECT_URL...", Short: "Register an OAuth client, and print its ID and secret", Args: cobra.MinimumNArgs(2),
		Example: "  wamcp access add-client Claude https://claude.ai/api/mcp/auth_callback\n" +
			"  wamcp access add-client ChatGPT https://chatgpt.com/connector_platform_oauth_redirect",
		RunE: g.withAccess(profile.Open, func(cmd *cobra.Command, store *access.Store, args []string) error {
			client, secret, err := store.Register(cmd.Context(), access.Registration{Name: args[0], RedirectURIs: args[1:], Public: public})
			if err != nil {
				return err
			}
			return printJSON(cmd.OutOrStdout(), struct {
				ID     string `json:"client_id"`
				Secret string `json:"client_secret,omitempty"`
			}{client.ID, secret})
		}),
	}
	cmd.Flags().BoolVar(&public, "public", false, "give it no secret, for a program that cannot keep one")
	return cmd
}

func revokeCommand(g *globals) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use: "revoke CLIENT | --all", Short: "End one client's access, or everybody's",
		Args: func(_ *cobra.Command, args []string) error {
			if all && len(args) == 0 || !all && len(args) == 1 {
				return nil
			}
			return errors.New("give one client's ID, or --all")
		},
		RunE: g.withAccess(profile.Open, func(cmd *cobra.Command, store *access.Store, args []string) (err error) {
			var cancelled int
			if all {
				cancelled, err = store.RevokeAll(cmd.Context())
			} else {
				cancelled, err = store.RevokeClient(cmd.Context(), args[0])
			}
			if err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), "Revoked. Running servers refuse it from now on.")
			if all {
				noteTokenVariable(cmd)
			}
			if cancelled > 0 {
				fmt.Fprintf(cmd.OutOrStdout(), "Scheduled exports cancelled with it: %d.\n", cancelled)
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "remove every client, end every link and login, and replace the bearer token")
	return cmd
}
