package sandbox

import (
	"maps"
	"slices"
)

// window keeps the client's 2048-stanza buffer from overflowing, which would reorder stanzas.
const window = 1000

// queued is a stanza the server keeps until the client confirms it.
type queued struct {
	stanza  node
	written bool // on the current connection
	offline bool
}

func (s *Server) enqueue(n node) {
	s.link.queue = append(s.link.queue, &queued{stanza: n})
	s.pump()
}

// activate replays everything unconfirmed, byte for byte, and starts the first sync.
func (s *Server) activate() {
	l := s.link
	if l.active {
		return
	}
	l.active, l.backlog = true, len(l.queue)
	kinds := map[string]int{}
	for _, q := range l.queue {
		q.written, q.offline = false, true
		kinds[q.stanza.Tag]++
	}
	if l.backlog == 0 {
		l.conn.send(el("ib", nil, el("offline", attrs{"count": 0})))
	} else {
		l.conn.send(el("ib", nil, el("offline_preview", attrs{
			"count": l.backlog, "message": kinds["message"], "receipt": kinds["receipt"], "notification": kinds["notification"], "appdata": 0,
		})))
	}
	s.pump()
	if !l.introduced {
		l.introduced = true
		s.shareAppState()
		s.firstSync()
	}
}

func (s *Server) pump() {
	l := s.link
	for i, q := range l.queue[:min(window, len(l.queue))] {
		if !l.active {
			return
		}
		if q.written {
			continue
		}
		q.written = true
		c, n := l.conn, q.stanza
		if q.offline {
			n.Attrs = maps.Clone(n.Attrs)
			n.Attrs["offline"] = "1"
		}
		c.send(n)
		if q.offline && (i+1 == len(l.queue) || !l.queue[i+1].offline) {
			c.send(el("ib", nil, el("offline", attrs{"count": l.backlog})))
		}
	}
}

// settle forgets the queued stanza of the given class that reply confirms.
func (s *Server) settle(class string, reply node) {
	if class == "message" && s.takeFault(LoseClientAck) != nil {
		return
	}
	l := s.link
	i := slices.IndexFunc(l.queue, func(q *queued) bool {
		n := q.stanza
		return n.Tag == class && attr(n, "id") == attr(reply, "id") &&
			attr(n, "from") == attr(reply, "to") && attr(n, "participant") == attr(reply, "participant")
	})
	if i >= 0 {
		l.queue = slices.Delete(l.queue, i, i+1)
		s.pump()
	}
}

func (s *Server) handleReceipt(n node) {
	kind := attr(n, "type")
	if kind == "" {
		kind = "delivery"
	}
	s.counters["receipt "+kind]++
	switch kind {
	case "delivery", "inactive", "sender":
		s.settle("message", n)
	case "retry":
		s.encryptAgain(n)
	case "server-error":
		s.reupload(n)
	}
}
