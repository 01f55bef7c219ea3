package main

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/mcp/push"
	"wamcp/cmd/wamcp/internal/remedy"
)

// channelsSince is `serve --channels`. With a moment before the connection starts, it also pushes what WhatsApp had queued.
func channelsSince(moment time.Time) face {
	return func(ctx context.Context, a *app.App, ready func(context.Context) error) error {
		config := push.Config{
			Gate: a.Gate, Ledger: a.Ledger, Download: a.Media.Get, NoteShown: a.Shown.Note,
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
