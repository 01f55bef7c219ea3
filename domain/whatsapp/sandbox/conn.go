package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/coder/websocket"
	wabin "go.mau.fi/whatsmeow/binary"
	"go.mau.fi/whatsmeow/proto/waWa6"
)

// conn is one websocket. After the handshake, writing needs Server.mu.
type conn struct {
	s        *Server
	ws       *websocket.Conn
	pipe     net.Conn
	in, out  stream
	noiseKey []byte
	hello    waWa6.ClientPayload
	closed   bool
	pairing  *pairing // set while the client is unlinked
}

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	var refused bool
	s.locked(func() { refused = s.takeFault(Refuse) != nil })
	if refused {
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	ws, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	c := &conn{s: s, ws: ws, pipe: websocket.NetConn(context.Background(), ws, websocket.MessageBinary)}
	defer c.hangUp()
	if c.handshake() != nil { // a client that was stopped, or that does not trust RootKey
		return
	}
	defer s.locked(func() { c.drop(); delete(s.conns, c) })
	s.locked(func() { s.conns[c] = true; s.greet(c) })
	for {
		n, err := c.read()
		if err != nil {
			return
		}
		s.locked(func() { s.handle(c, *n) })
	}
}

// greet answers a finished handshake with a refusal, an offer to pair or a login.
func (s *Server) greet(c *conn) {
	if s.closed {
		c.drop()
		return
	}
	revision := c.hello.GetUserAgent().GetAppVersion().GetTertiary()
	s.counters["version "+strconv.Itoa(int(revision))]++
	if s.retirements > 0 && revision < s.revision() {
		c.sendLast(el("failure", attrs{"reason": 405}))
		return
	}
	if f := s.takeFault(LoginFailure); f != nil {
		c.sendLast(el("failure", attrs{"reason": f.code(405), "code": 101, "expire": 3600}))
		return
	}
	if c.hello.DevicePairingData != nil {
		s.offerPairing(c)
		return
	}
	l := s.link
	if l == nil || !bytes.Equal(l.noiseKey, c.noiseKey) || c.hello.GetDevice() != uint32(l.jid.Device) ||
		strconv.FormatUint(c.hello.GetUsername(), 10) != l.jid.User {
		c.sendLast(el("failure", attrs{"reason": 401}))
		return
	}
	if l.conn != nil {
		l.conn.sendLast(conflict("", "replaced"))
	}
	l.conn = c
	s.counters["logins"]++
	c.send(el("success", attrs{"t": time.Now().Add(s.opts.ClockOffset).Unix(), "lid": l.lid}))
}

func conflict(code, kind string) node {
	return el("stream:error", attrs{"code": code}, el("conflict", attrs{"type": kind}))
}

func (s *Server) handle(c *conn, n node) {
	if c.closed {
		return
	}
	if c.pairing != nil {
		s.handlePairing(c, n)
		return
	}
	switch n.Tag {
	case "iq":
		s.handleIQ(c, n)
	case "message":
		s.handleSend(c, n)
	case "receipt":
		s.handleReceipt(n)
	case "ack":
		s.dequeue(attr(n, "class"), n)
	case "presence":
		if kind := attr(n, "type"); kind != "subscribe" {
			s.presences = append(s.presences, kind)
		}
	case "chatstate":
		to := cmp.Or(s.findChat(attr(n, "to")), &chat{})
		for _, state := range children(n) {
			s.requests = append(s.requests, Request{Kind: state.Tag, Chat: to.key, Applied: true})
		}
	case "ib": // telemetry
	default:
		s.problem("unknown stanza <%s>", n.Tag)
	}
}

func (c *conn) readFrame() ([]byte, error) {
	var size [3]byte
	if _, err := io.ReadFull(c.pipe, size[:]); err != nil {
		return nil, err
	}
	frame := make([]byte, int(size[0])<<16|int(size[1])<<8|int(size[2]))
	_, err := io.ReadFull(c.pipe, frame)
	return frame, err
}

// writeFrame keeps each frame in a single websocket message.
func (c *conn) writeFrame(frame []byte) error {
	n := len(frame)
	if n >= 1<<24 {
		return errors.New("frame too large")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	return c.ws.Write(ctx, websocket.MessageBinary, append([]byte{byte(n >> 16), byte(n >> 8), byte(n)}, frame...))
}

func (c *conn) read() (*node, error) {
	data, err := c.readFrame()
	if err == nil {
		data, err = c.in.open(data, nil)
	}
	if err == nil && len(data) == 0 {
		err = io.ErrUnexpectedEOF
	}
	if err == nil {
		data, err = wabin.Unpack(data)
	}
	if err != nil {
		return nil, err
	}
	return wabin.Unmarshal(data)
}

func (c *conn) send(n node) {
	if !c.closed && c.writeFrame(c.out.seal(must(wabin.Marshal(n)), nil)) != nil {
		c.drop()
	}
}

// sendLast hangs up a moment after n, because the client discards stanzas it
// has not got to when the socket closes.
func (c *conn) sendLast(n node) {
	c.send(n)
	c.detach()
	time.AfterFunc(time.Second, c.hangUp)
}

// drop cuts the connection abruptly.
func (c *conn) drop() {
	if !c.closed {
		c.detach()
		go c.hangUp()
	}
}

func (c *conn) hangUp() { _ = c.ws.CloseNow() }

// detach stops all traffic on c but leaves the socket open.
func (c *conn) detach() {
	c.closed = true
	if c.pairing != nil {
		c.pairing.finish(errors.New("the client left before pairing was done"))
	}
	if l := c.s.link; l != nil && l.conn == c {
		l.conn, l.active = nil, false
	}
}
