package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/mcp/tools"
	"wamcp/cmd/wamcp/internal/web/access"
	"wamcp/cmd/wamcp/internal/web/approval"
	"wamcp/cmd/wamcp/internal/web/server"
)

const tokenVariable = "WHATSAPP_MCP_HTTP_TOKEN"

// httpFlags are the flags of `serve --http`.
type httpFlags struct{ server.Config }

func (f *httpFlags) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Address, "http", "", "serve over HTTP at this `ADDR`: a port on loopback, or HOST:PORT")
	flags.StringVar(&f.PublicURL, "public-url", "", "the https `URL` of your proxy in front of --http; turns OAuth on")
	flags.StringSliceVar(&f.Hosts, "allow-host", nil, "another host `NAME` under which --http is reached")
}

func (f *httpFlags) check(cmd *cobra.Command, _ []string) error {
	if cmd.Flags().Changed("http") {
		f.Token = os.Getenv(tokenVariable)
		return f.Clean()
	}
	if f.PublicURL != "" || len(f.Hosts) > 0 {
		return errors.New("--public-url and --allow-host need --http")
	}
	return nil
}

// face prints the endpoint's address on stdout once it can be reached.
func (f *httpFlags) face(cmd *cobra.Command) face {
	return func(ctx context.Context, a *app.App, ready func(context.Context) error) error {
		toolset, err := tools.From(a)
		if err != nil {
			return err
		}
		defer toolset.Close()
		context.AfterFunc(ctx, toolset.Close) // an open form would hold its session
		toolset.Ready = ready
		store, err := access.Open(ctx, a.Profile, a.Now)
		if err != nil {
			return err
		}
		state, err := store.Read()
		if err != nil {
			return err
		}
		server, err := server.Listen(a, store, f.Config)
		if err != nil {
			return err
		}
		f.advise(cmd.ErrOrStderr(), a.Command, state.Password != nil, server.Exposed())
		fmt.Fprintln(cmd.OutOrStdout(), server.URL())
		return server.Serve(ctx, toolset, version())
	}
}

func (f *httpFlags) advise(out io.Writer, command string, hasPassword, exposed bool) {
	if f.Token != "" {
		fmt.Fprintf(out, "The bearer token is the one in $%s.\n", tokenVariable)
	} else {
		fmt.Fprintf(out, "For the bearer token, run `%s access token`.\n", command)
	}
	if f.PublicURL != "" {
		fmt.Fprintf(out, "Give claude.ai or ChatGPT this address: %s/mcp\n", f.PublicURL)
		if !hasPassword {
			fmt.Fprintf(out, "They cannot connect until you set a password: run `%s access password`.\n", command)
		}
	}
	if exposed {
		fmt.Fprintln(out, "Warning: other computers can reach this port, and it is not encrypted. Keep it behind a proxy with HTTPS.")
	}
}

// localApprovals is the approver of a server on stdio.
func localApprovals(a *app.App) *approval.Pages { return approval.NewPages(a.Account, a.Ledger) }
