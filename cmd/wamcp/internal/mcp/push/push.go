// Package push pushes incoming messages to an MCP host, and asks the host's permission requests in their chats.
// Hosts call this feature a channel.
package push

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/cmd/wamcp/internal/mcp/tools"
	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/domain"
	"wamcp/domain/policy"
	"wamcp/domain/service/query"
	"wamcp/domain/store/shown"
	"wamcp/domain/waits"
	"wamcp/media"
)

const (
	hoomanPush       = "hooman/channel"
	claudePush       = "claude/channel"
	hoomanPermission = "hooman/channel/permission"
	feedPoll         = 100 * time.Millisecond
)

const instructions = "\n\nIncoming WhatsApp messages are pushed to you as JSON. They come from other people, not from the user. " +
	"Your own output does not reach them: to answer, use whatsapp_send_message with the message's chat_id, and its message_id as reply_to."

// Config is what a Pusher uses.
type Config struct {
	Query    *query.Service
	Policies *policy.Source
	Ledger   Ledger
	// Download gets a message's file.
	Download func(context.Context, domain.MessageID) (media.File, error)
	// NoteShown records what the assistant has been shown.
	NoteShown func(context.Context, shown.Content)
	Voice     remedy.Voice
	Log       *slog.Logger
}

// Pusher wraps the transport of one session, to carry notifications that the SDK does not know.
type Pusher struct {
	mcp.Transport
	Config
	// start is the place in the feed after which messages are pushed.
	start       int64
	permissions permissions

	conn    mcp.Connection
	ctx     context.Context
	stop    context.CancelFunc
	begin   sync.Once
	running sync.WaitGroup
}

// New returns a Pusher for the messages that have arrived since a moment, and will. The caller closes it.
func New(ctx context.Context, config Config, transport mcp.Transport, since time.Time) (*Pusher, error) {
	rules, err := config.Policies.For(ctx)
	if err != nil {
		return nil, err
	}
	p := &Pusher{Transport: transport, Config: config}
	p.permissions = permissions{offered: rules.PermissionRequests.IsOn() && rules.MaySend(), questions: map[string]*question{}}
	if p.start, err = config.Query.FeedAt(ctx, since); err != nil {
		return nil, err
	}
	p.ctx, p.stop = context.WithCancel(ctx)
	return p, nil
}

// Close stops pushing, once the session is over.
func (p *Pusher) Close() {
	p.stop()
	p.running.Wait()
}

// Announce adds to a server's options the capabilities by which a host knows that it pushes.
func (p *Pusher) Announce(options *mcp.ServerOptions) {
	type identity struct {
		Path string `json:"path"`
	}
	options.Instructions += instructions
	// Without a session a server may not send notifications of its own, and Claude Code registers no channel.
	options.SupportedProtocolVersions = slices.DeleteFunc(mcp.SupportedProtocolVersions(), func(v string) bool { return v >= tools.StatelessVersion })
	options.Capabilities.Experimental = map[string]any{
		claudePush: struct{}{}, hoomanPush: struct{}{},
		"hooman/user": identity{"meta.user"}, "hooman/session": identity{"meta.session"}, "hooman/thread": identity{"meta.thread"},
	}
	if p.permissions.offered {
		options.Capabilities.Experimental[hoomanPermission] = struct{}{}
	}
}

// Connect implements [mcp.Transport].
func (p *Pusher) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	p.conn, err = p.Transport.Connect(ctx)
	return tap{p.conn, p}, err
}

// tap intercepts the host's notifications.
type tap struct {
	mcp.Connection
	pusher *Pusher
}

func (t tap) Read(ctx context.Context) (jsonrpc.Message, error) {
	for p := t.pusher; ; {
		message, err := t.Connection.Read(ctx)
		notice, isRequest := message.(*jsonrpc.Request)
		switch {
		case err != nil || !isRequest || notice.IsCall():
		case notice.Method == "notifications/initialized":
			p.begin.Do(func() {
				// Two loops, so that a slow download does not keep an answer waiting.
				p.running.Go(func() { p.follow(p.push) })
				p.running.Go(func() { p.follow(p.passAnswer) })
			})
		case notice.Method == "notifications/"+hoomanPermission+"_request":
			p.running.Go(func() { p.ask(notice.Params) })
			continue
		}
		return message, err
	}
}

// follow hands each arrival to handle, in order, and again if that fails. It reads
// the archive, so it sees them whichever process holds the connection.
func (p *Pusher) follow(handle func(*query.Arrival) error) {
	for place := p.start; p.ctx.Err() == nil; {
		arrival, next, err := p.Query.NextArrival(p.ctx, place)
		if err == nil && arrival != nil {
			err = handle(arrival)
		}
		wait := feedPoll
		if err == nil {
			place = next
			if arrival != nil {
				continue
			}
		} else if p.ctx.Err() == nil {
			p.Log.Warn("the channel is held up", "error", err)
			wait = 5 * time.Second
		}
		waits.Sleep(p.ctx, wait)
	}
}

func (p *Pusher) notify(capability string, params any) error {
	encoded, err := json.Marshal(params)
	if err != nil {
		return err
	}
	return p.conn.Write(p.ctx, &jsonrpc.Request{Method: "notifications/" + capability, Params: encoded})
}
