package sandbox

import (
	"maps"
	"slices"
)

// window keeps the client's 2048-stanza buffer from overflowing, which would reorder stanzas.
const window = 1000

// queue holds the stanzas that the client has yet to confirm, oldest first.
type queue struct {
	items      []queued
	written    int  // how many of them went out on the current connection
	catchingUp bool // the end of the backlog has yet to be announced
	backlog    int  // the queue's length at login
}

type queued struct {
	stanza  node
	key     stanzaKey
	offline bool // part of the backlog
}

// stanzaKey is what a confirmation repeats of a stanza.
type stanzaKey struct{ class, id, from, participant string }

// enqueue does nothing while no device is linked.
func (s *Server) enqueue(n node) {
	if l := s.link; l != nil {
		l.queue.items = append(l.queue.items, queued{stanza: n, key: stanzaKey{n.Tag, attr(n, "id"), attr(n, "from"), attr(n, "participant")}})
		l.flush()
	}
}

// activate replays everything unconfirmed and, for a new device, starts the first sync.
func (s *Server) activate() {
	l := s.link
	if l.active || l.conn == nil {
		return
	}
	q := &l.queue
	l.active = true
	*q = queue{items: q.items, catchingUp: true, backlog: len(q.items)}
	kinds := map[string]int{}
	for i := range q.items {
		q.items[i].offline = true
		kinds[q.items[i].key.class]++
	}
	if q.backlog > 0 {
		l.conn.send(el("ib", nil, el("offline_preview", attrs{
			"count": q.backlog, "message": kinds["message"], "receipt": kinds["receipt"], "notification": kinds["notification"], "appdata": 0,
		})))
	}
	l.flush()
	if !l.firstSyncSent {
		l.firstSyncSent = true
		s.shareAppState()
		s.firstSync()
	}
}

// flush writes what the window allows. A failed write makes the link inactive.
func (l *link) flush() {
	for q := &l.queue; l.active; {
		switch {
		case q.catchingUp && (q.written == len(q.items) || !q.items[q.written].offline):
			q.catchingUp = false
			l.conn.send(el("ib", nil, el("offline", attrs{"count": q.backlog})))
		case q.written < min(window, len(q.items)):
			next := q.items[q.written]
			q.written++
			if next.offline {
				next.stanza.Attrs = maps.Clone(next.stanza.Attrs)
				next.stanza.Attrs["offline"] = "1"
			}
			l.conn.send(next.stanza)
		default:
			return
		}
	}
}

// dequeue forgets the queued stanza of the given class that reply confirms.
func (s *Server) dequeue(class string, reply node) {
	if class == "message" && s.takeFault(LoseClientAck) != nil {
		return
	}
	q := &s.link.queue
	key := stanzaKey{class, attr(reply, "id"), attr(reply, "to"), attr(reply, "participant")}
	i := slices.IndexFunc(q.items, func(item queued) bool { return item.key == key })
	if i < 0 {
		return
	}
	// Confirmations come near the front, so close the gap from that side.
	copy(q.items[1:], q.items[:i])
	q.items = q.items[1:]
	if i < q.written {
		q.written--
	}
	s.link.flush()
}
