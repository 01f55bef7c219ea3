package sandbox

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"
)

// Receipt makes everyone who received a message of the owner's, from the client or from the phone,
// send a receipt of the given kind: "" (delivered), "read" or "played".
func (s *Server) Receipt(id, kind string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.link == nil {
		return errNotLinked
	}
	c, recipients := s.recipients(id)
	if len(recipients) == 0 {
		return fmt.Errorf("nobody received a message %q from the owner", id)
	}
	for _, p := range recipients {
		s.receipt(c, id, p, kind)
	}
	return nil
}

func (s *Server) recipients(id string) (c *chat, people []*person) {
	if m := s.sentByID[id]; m != nil {
		for _, phone := range slices.Sorted(maps.Keys(m.Received)) {
			people = append(people, s.byUser[phone])
		}
		return m.chat, people
	}
	switch r := s.records[id]; {
	case r == nil || r.sender != s.self:
	case r.chat.peer != nil:
		return r.chat, []*person{r.chat.peer}
	case r.chat.group != nil:
		return r.chat, slices.DeleteFunc(r.chat.group.members(), func(p *person) bool { return p == s.self })
	}
	return nil, nil
}

// receipt always names people by LID, whatever the message was sent to.
func (s *Server) receipt(c *chat, id string, from *person, kind string, body ...node) {
	a := attrs{"id": id, "t": time.Now().Unix(), "type": kind, "from": from.lid()}
	if c.shared() {
		a["from"], a["participant"] = c.jid(ByLID), from.lid()
	} else if from == s.self {
		a["recipient"] = c.jid(ByLID)
	}
	s.enqueue(el("receipt", a, body...))
}

// ReadOnPhone is the owner opening a chat on the phone: the client gets a "read-self" receipt for
// its unread messages. The chat is named as in Message.Chat.
func (s *Server) ReadOnPhone(chat string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.findChat(chat)
	if c == nil || len(c.unread) == 0 {
		return fmt.Errorf("nothing is unread in %q", chat)
	}
	var others []node
	for _, r := range c.unread[1:] {
		others = append(others, el("item", attrs{"id": r.id}))
	}
	s.receipt(c, c.unread[0].id, s.self, "read-self", el("list", nil, others...))
	c.unread = nil
	return nil
}

// handleReceipt takes a receipt from the client.
func (s *Server) handleReceipt(n node) {
	kind := cmp.Or(attr(n, "type"), "delivery")
	s.counters["receipt "+kind]++
	switch kind {
	case "delivery", "inactive", "sender":
		s.dequeue("message", n)
	case "retry":
		s.encryptAgain(n)
	case "server-error":
		s.reupload(n)
	case "read", "read-self", "played", "played-self":
		s.readReceipts = append(s.readReceipts, attr(n, "id"))
		for _, item := range children(n, "list") {
			s.readReceipts = append(s.readReceipts, attr(item, "id"))
		}
	}
}
