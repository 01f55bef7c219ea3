package main

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/mcp/push"
	"wamcp/cmd/wamcp/internal/mcp/tools"
	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/cmd/wamcp/internal/web/opener"
	"wamcp/cmd/wamcp/internal/web/screens"
	"wamcp/domain"
)

func serveCommand(g *globals) *cobra.Command {
	var readOnly, offline, sandbox, channels bool
	web := httpFlags{g: g}
	cmd := &cobra.Command{
		Use: "serve", Short: help("Run the MCP server on stdin and stdout, or over HTTP"), Args: cobra.NoArgs, PreRunE: web.check,
		Long: help("Runs the MCP server. An MCP client starts it; any number of them may run at once, and they share one connection."),
		RunE: does(func(cmd *cobra.Command, _ []string) error {
			opts := g.options(cmd)
			opts.ReadOnly, opts.Offline = readOnly, offline
			run := frontEnd(serveStdio)
			if web.Address != "" {
				run = web.frontEnd(cmd)
			} else if channels {
				run = channelsSince(time.Now())
			}
			if sandbox {
				return serveSandbox(cmd.Context(), opts, run)
			}
			return g.run(cmd, opts, app.Serving, func(a *app.App) error { return run(cmd.Context(), a, nil) })
		}),
	}
	cmd.Flags().BoolVar(&readOnly, "read-only", false, help("leave out the tool that sends"))
	cmd.Flags().BoolVar(&offline, "offline", false, help("answer from the archive, and never connect"))
	cmd.Flags().BoolVar(&sandbox, "sandbox", false, help("serve an invented account from a throwaway profile; nothing reaches WhatsApp"))
	cmd.MarkFlagsMutuallyExclusive("offline", "sandbox")
	web.declare(cmd)
	cmd.Flags().BoolVar(&channels, "channels", false, help("push incoming messages to a host that takes them"))
	cmd.MarkFlagsMutuallyExclusive("channels", "http")
	return cmd
}

// frontEnd serves an App until ctx ends or its client leaves. ready, if set, holds calls back until it returns.
type frontEnd func(ctx context.Context, a *app.App, ready func(context.Context) error) error

func serveStdio(ctx context.Context, a *app.App, ready func(context.Context) error) error {
	return serveOn(ctx, a, ready, &mcp.StdioTransport{})
}

func serveOn(ctx context.Context, a *app.App, ready func(context.Context) error, transport mcp.Transport, adjust ...func(*mcp.ServerOptions)) error {
	toolset, err := tools.From(a)
	if err != nil {
		return err
	}
	defer toolset.Close()
	page := &screens.Page{App: a}
	defer page.Close()
	toolset.Approver = page
	toolset.OpenPage = page.OpenForTool
	go opener.Tidy()
	context.AfterFunc(ctx, toolset.Close) // an open form would hold the session
	toolset.Ready = ready
	if err = toolset.Server(version(), adjust...).Run(ctx, transport); ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	if err != nil && strings.Contains(err.Error(), "maximum line length") { // the SDK does not export this error
		return domain.Errorf(domain.TooLarge, "the client sent a line of more than %d MiB, which ends the session", mcp.DefaultMaxLineLength>>20).
			WithHint("Connect again. Send a large file by its path, not inside the request.")
	}
	return err
}

// serveSandbox lists its tools at once, and holds calls back until the invented account is linked.
func serveSandbox(ctx context.Context, opts app.Options, run frontEnd) error {
	s, err := app.OpenSandbox(ctx, opts)
	if err != nil {
		return err
	}
	err = s.Run(ctx, app.Serving, func() error {
		linking, stop := context.WithCancel(ctx)
		linked := sync.OnceValue(func() error {
			_, err := s.Link(linking)
			return err
		})
		go linked() //nolint:errcheck // every call gets the error
		err := run(ctx, s.App, func(context.Context) error { return linked() })
		stop()
		_ = linked() // it must have ended before the loops do
		return err
	})
	return errors.Join(err, s.Close())
}

// channelsSince is `serve --channels`. With a moment before the connection starts, it also pushes what WhatsApp had queued.
func channelsSince(moment time.Time) frontEnd {
	return func(ctx context.Context, a *app.App, ready func(context.Context) error) error {
		config := push.Config{
			Query: a.Query, Policies: a.Policies, Ledger: a.Ledger, Download: a.Media.Get, NoteShown: a.Shown.Note,
			Voice: remedy.Voice{Command: a.Command}, Log: a.Log,
		}
		pusher, err := push.New(ctx, config, &mcp.StdioTransport{}, moment)
		if err != nil {
			return err
		}
		defer pusher.Close()
		return serveOn(ctx, a, ready, pusher, pusher.Announce)
	}
}
