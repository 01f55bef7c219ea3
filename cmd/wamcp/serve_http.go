package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"wamcp/actions/uploads"
	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/mcp/tools"
	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/cmd/wamcp/internal/web/access"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/cmd/wamcp/internal/web/screens"
	"wamcp/cmd/wamcp/internal/web/server"
	"wamcp/domain"
)

const tokenVariable = "WHATSAPP_MCP_HTTP_TOKEN"

// httpFlags are the flags of `serve --http`.
type httpFlags struct {
	server.Config
	g *globals
}

func (f *httpFlags) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Address, "http", "", help("serve over HTTP at this `ADDR`: a port on loopback, or HOST:PORT"))
	flags.StringVar(&f.PublicURL, "public-url", "", help("the https `URL` of your proxy in front of --http; turns OAuth on"))
	flags.StringSliceVar(&f.Hosts, "allow-host", nil, help("another host `NAME` under which --http is reached"))
}

func (f *httpFlags) check(cmd *cobra.Command, _ []string) error {
	if cmd.Flags().Changed("http") {
		f.Token = os.Getenv(tokenVariable)
		return f.Clean()
	}
	if f.PublicURL != "" || len(f.Hosts) > 0 {
		return f.g.usagef("--public-url and --allow-host need --http")
	}
	return nil
}

// frontEnd prints the endpoint's address on stdout once it can be reached.
func (f *httpFlags) frontEnd(cmd *cobra.Command) frontEnd {
	return func(ctx context.Context, a *app.App, ready func(context.Context) error) error {
		toolset, err := tools.From(a)
		if err != nil {
			return err
		}
		defer toolset.Close()
		context.AfterFunc(ctx, toolset.Close) // an open form would hold its session
		toolset.Ready = ready
		localPage := &screens.Page{App: a}
		defer localPage.Close()
		toolset.OpenPage = localPage.OpenForTool
		store := access.NewStore(a.Profile, a.Now)
		state, err := store.ReadOrCreate(ctx)
		if err != nil {
			return err
		}
		server, err := server.Listen(server.Services{
			Access: store, Policies: a.Policies, Ledger: a.Ledger, Uploads: uploads.In(a.Profile, a.Now), Media: a.Media, Exports: a.Exports, Shown: a.Shown,
			Pages: pageRenderer(a), Voice: remedy.Voice{Command: a.Command}, Now: a.Now, Log: a.Log,
		}, f.Config)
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
		f.g.say(out, "The bearer token is the one in $%s.", tokenVariable)
	} else {
		f.g.say(out, "For the bearer token, run `%s access token`.", command)
	}
	if f.PublicURL != "" {
		f.g.say(out, "Give claude.ai or ChatGPT this address: %s/mcp", f.PublicURL)
		if !hasPassword {
			f.g.say(out, "They cannot connect until you set a password: run `%s access password`.", command)
		}
	}
	if exposed {
		f.g.say(out, "Warning: other computers can reach this port, and it is not encrypted. Keep it behind a proxy with HTTPS.")
	}
}

// pageRenderer shows pages in the language of the owner's settings.
func pageRenderer(a *app.App) page.Renderer {
	language := func() (domain.Language, error) {
		rules, err := a.Policies.Current()
		return rules.Language, err
	}
	return page.Renderer{Language: language, Log: a.Log}
}
