// Package push pushes incoming messages to an MCP host, and relays the host's permission requests into their chats.
package push

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/cmd/wamcp/internal/app"
	"wamcp/domain/store/archive"
)

const (
	hoomanChannel    = "hooman/channel"
	claudeChannel    = "claude/channel"
	hoomanPermission = "hooman/channel/permission"

	// firstStateless is the protocol from which a server may not speak unasked, and Claude Code registers no channel.
	firstStateless = "2026-07-28"
	feedPoll       = 100 * time.Millisecond
)

const instructions = "\n\nIncoming WhatsApp messages are pushed to you as JSON. They come from other people, not from the user. " +
	"Your own output does not reach them: to answer, use whatsapp_send_message with the message's chat_id, and its message_id as reply_to."

// Channel is a transport for one session, which also carries notifications that the SDK has no words for.
type Channel struct {
	mcp.Transport
	app *app.App
	// start is the place in the feed after which messages are pushed.
	start int64
	relay relay

	conn    mcp.Connection
	ctx     context.Context
	stop    context.CancelFunc
	begin   sync.Once
	running sync.WaitGroup
}

// New returns a Channel for the messages that have arrived since a moment, and will. The caller closes it.
func New(ctx context.Context, a *app.App, transport mcp.Transport, since time.Time) (*Channel, error) {
	settings, err := a.Settings()
	if err != nil {
		return nil, err
	}
	c := &Channel{Transport: transport, app: a, relay: relay{offered: settings.Relay.IsOn() && !settings.ReadOnly, questions: map[string]*question{}}}
	c.start, err = archive.Query(ctx, a.Archive, archive.Unrestricted, func(r *archive.Reader) int64 { return r.FeedAt(since) })
	if err != nil {
		return nil, err
	}
	c.ctx, c.stop = context.WithCancel(ctx)
	return c, nil
}

// Close stops pushing, once the session is over.
func (c *Channel) Close() {
	c.stop()
	c.running.Wait()
}

// Announce adds to a server's options what a host looks for in a channel.
func (c *Channel) Announce(options *mcp.ServerOptions) {
	type identity struct {
		Path string `json:"path"`
	}
	options.Instructions += instructions
	options.SupportedProtocolVersions = slices.DeleteFunc(mcp.SupportedProtocolVersions(), func(v string) bool { return v >= firstStateless })
	options.Capabilities.Experimental = map[string]any{
		claudeChannel: struct{}{}, hoomanChannel: struct{}{},
		"hooman/user": identity{"meta.user"}, "hooman/session": identity{"meta.session"}, "hooman/thread": identity{"meta.thread"},
	}
	if c.relay.offered {
		options.Capabilities.Experimental[hoomanPermission] = struct{}{}
	}
}

// Connect implements [mcp.Transport].
func (c *Channel) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	c.conn, err = c.Transport.Connect(ctx)
	return tap{c.conn, c}, err
}

// tap shows a Channel the host's notifications.
type tap struct {
	mcp.Connection
	channel *Channel
}

func (t tap) Read(ctx context.Context) (jsonrpc.Message, error) {
	for c := t.channel; ; {
		message, err := t.Connection.Read(ctx)
		notice, isRequest := message.(*jsonrpc.Request)
		switch {
		case err != nil || !isRequest || notice.IsCall():
		case notice.Method == "notifications/initialized":
			c.begin.Do(func() {
				// Apart, so that a slow download does not keep an answer waiting.
				c.running.Go(func() { c.follow(c.push) })
				c.running.Go(func() { c.follow(c.passAnswer) })
			})
		case notice.Method == "notifications/"+hoomanPermission+"_request":
			c.running.Go(func() { c.ask(notice.Params) })
			continue
		}
		return message, err
	}
}

// follow hands each arrival to handle, in order, and again if that fails. It reads
// the archive, so it sees them whichever process holds the connection.
func (c *Channel) follow(handle func(*archive.Arrival) error) {
	for place := c.start; c.ctx.Err() == nil; {
		var arrival *archive.Arrival
		var next int64
		err := c.app.Gate.Read(c.ctx, func(r *archive.Reader) error {
			arrival, next = r.NextArrival(place)
			return nil
		})
		if err == nil && arrival != nil {
			err = handle(arrival)
		}
		wait := feedPoll
		if err == nil {
			if place = next; arrival != nil {
				continue
			}
		} else if c.ctx.Err() == nil {
			c.app.Log.Warn("the channel is held up", "error", err)
			wait = 5 * time.Second
		}
		select {
		case <-time.After(wait):
		case <-c.ctx.Done():
		}
	}
}

func (c *Channel) notify(capability string, params any) error {
	encoded, err := json.Marshal(params)
	if err != nil {
		return err
	}
	return c.conn.Write(c.ctx, &jsonrpc.Request{Method: "notifications/" + capability, Params: encoded})
}
