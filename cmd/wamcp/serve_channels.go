package main

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/cmd/wamcp/internal/mcp/push"
)

// channelsSince is `serve --channels`. With a moment before the connection starts, it also pushes what WhatsApp had queued.
func channelsSince(moment time.Time) face {
	return func(ctx context.Context, a *app.App, ready func(context.Context) error) error {
		pushes, err := push.New(ctx, a, &mcp.StdioTransport{}, moment)
		if err != nil {
			return err
		}
		defer pushes.Close()
		return serveOn(ctx, a, ready, pushes, pushes.Announce)
	}
}
