package sandbox

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.mau.fi/whatsmeow/types"
)

// StatusChat is the Chat of status updates, whose author is the Message's Sender.
const StatusChat = "status@broadcast"

// chat is one conversation on the owner's phone. StatusChat has no peer, group or channel.
type chat struct {
	key     string // phone number, or the address of anything else
	peer    *person
	group   *group
	channel *channel

	records  []*record // read them through oldestFirst
	unsorted bool
	unread   []*record
}

// shared reports whether messages in c name their author apart from the chat.
func (c *chat) shared() bool { return c.group != nil || c.key == StatusChat }

func (c *chat) jid(mode Addressing) types.JID {
	switch {
	case c.peer != nil:
		return c.peer.address(mode)
	case c.group != nil:
		return c.group.jid
	case c.channel != nil:
		return c.channel.jid
	}
	return types.StatusBroadcastJID
}

// mode is how c names people in a message of sender's, as things stand.
func (c *chat) mode(sender *person) Addressing {
	switch {
	case c.peer != nil:
		return c.peer.Addressing
	case c.group != nil && !sender.hidden():
		return ByLID
	}
	return sender.Addressing
}

func (c *chat) add(r *record) {
	if n := len(c.records); n > 0 && byTime(c.records[n-1], r) > 0 {
		c.unsorted = true
	}
	c.records = append(c.records, r)
}

func (c *chat) oldestFirst() []*record {
	if c.unsorted {
		slices.SortFunc(c.records, byTime)
		c.unsorted = false
	}
	return c.records
}

// byTime orders records as the phone does: by second, then by arrival.
func byTime(a, b *record) int {
	return cmp.Or(cmp.Compare(a.time.Unix(), b.time.Unix()), cmp.Compare(a.number, b.number))
}

func (s *Server) sortedChats() []*chat {
	return slices.SortedFunc(maps.Values(s.chats), func(a, b *chat) int { return cmp.Compare(a.key, b.key) })
}

// findChat takes a phone number or any address. It returns nil for strangers.
func (s *Server) findChat(name string) *chat {
	if c := s.chats[name]; c != nil {
		return c
	}
	if p := s.byUser[userOf(name)]; p != nil {
		return s.chats[p.Phone]
	}
	return nil
}

// openChat is findChat, but creates what is missing.
func (s *Server) openChat(name string) (*chat, error) {
	switch c := s.findChat(name); {
	case c != nil:
		return c, nil
	case strings.HasSuffix(name, "@"+types.GroupServer):
		return s.addGroup(Group{ID: name})
	case strings.HasSuffix(name, "@"+types.NewsletterServer):
		return s.addChannel(Channel{ID: name})
	}
	_, err := s.addContact(Contact{Phone: name})
	return s.findChat(name), err
}
