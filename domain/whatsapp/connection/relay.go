package connection

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/profile"
	"wamcp/domain/whatsapp"
)

// errNoLeader means that an operation certainly did not start.
var errNoLeader = errors.New("no process holds the connection")

type none struct{}

// operation is something that only the leader can do, and any process can ask for.
type operation[In, Out any] struct {
	name string
	run  func(context.Context, *leader, In) (Out, error)
}

type reply[Out any] struct {
	Value Out
	Error *domain.Error
}

// handlers serves every operation, by name. Names and shapes are shared by the processes of
// different releases during an upgrade, so they only ever grow.
// That is why some fields have JSON names that differ from their own.
var handlers = map[string]func(*leader, http.ResponseWriter, *http.Request){}

func define[In, Out any](name string, run func(context.Context, *leader, In) (Out, error)) operation[In, Out] {
	handlers[name] = func(l *leader, w http.ResponseWriter, r *http.Request) {
		var in In
		var out reply[Out]
		err := json.NewDecoder(r.Body).Decode(&in)
		if err == nil {
			out.Value, err = run(r.Context(), l, in)
		}
		if err != nil {
			out.Error = domain.AsError(err)
		}
		_ = json.NewEncoder(w).Encode(out) // fails only if the caller is gone
	}
	return operation[In, Out]{name, run}
}

// defineOnline defines an operation that needs the leader's session. A timeout of zero means none.
func defineOnline[In, Out any](name string, timeout time.Duration, run func(context.Context, *leader, *whatsapp.Session, In) (Out, error)) operation[In, Out] {
	return define(name, func(ctx context.Context, l *leader, in In) (out Out, err error) {
		session, err := l.online()
		if err != nil {
			return out, err
		}
		if timeout > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, timeout)
			defer cancel()
		}
		return run(ctx, l, session, in)
	})
}

// call runs the operation once, here or in the leader's process.
func (op operation[In, Out]) call(ctx context.Context, c *Connection, in In) (Out, error) {
	var out reply[Out]
	if c.cfg.Offline {
		return out.Value, errNoLeader
	}
	if l := c.leader.Load(); l != nil {
		return op.run(ctx, l, in)
	}
	body, err := json.Marshal(in)
	if err != nil {
		return out.Value, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://owner/"+op.name, bytes.NewReader(body))
	if err != nil {
		return out.Value, err
	}
	response, err := c.relay.Do(request)
	if err != nil {
		return out.Value, err
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(&out); err != nil {
		return out.Value, fmt.Errorf("reading the leader's answer: %w", err)
	}
	if out.Error != nil {
		return out.Value, out.Error
	}
	return out.Value, nil
}

// whenReady is call for operations that do no harm when repeated. It waits for a connection
// that is being made, and tries once more after a change of leader.
func (op operation[In, Out]) whenReady(ctx context.Context, c *Connection, in In) (out Out, err error) {
	for range 2 {
		if err := c.Ready(ctx); err != nil {
			return out, err
		}
		if out, err = op.call(ctx, c, in); err == nil || ctx.Err() != nil {
			return out, err
		}
		if known, ok := errors.AsType[*domain.Error](err); ok && known.Code != domain.Offline {
			return out, err
		}
	}
	if _, ok := errors.AsType[*domain.Error](err); !ok && c.leader.Load() == nil {
		err = domain.State{Connection: domain.Connecting}.Err()
	}
	return out, err
}

func newRelayClient(p profile.Profile) *http.Client {
	return &http.Client{Transport: &http.Transport{
		// net/http repeats a request only on a connection that it has used before.
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			conn, err := new(net.Dialer).DialContext(ctx, "unix", readLeaderInfo(p).Socket)
			if err != nil {
				return nil, errors.Join(errNoLeader, err)
			}
			return conn, nil
		},
	}}
}
