package whatsapp

import (
	"context"
	"sync"
	"sync/atomic"

	"wamcp/domain"
)

// directory tracks which names a session has fetched.
type directory struct {
	contacts, groups atomic.Bool
	described        sync.Map // of the addresses of groups and channels
}

// NamesLoaded reports whether the address book and the groups have been stored.
func (s *Session) NamesLoaded() bool { return s.directory.contacts.Load() && s.directory.groups.Load() }

// loadDirectory runs at every login, which also mends what a killed process left half done.
func (s *Session) loadDirectory() {
	groups, err := s.client.GetJoinedGroups(s.ctx)
	if err != nil {
		s.note("the groups were not fetched", err)
	}
	for _, group := range groups {
		s.directory.described.Store(domain.Address(group.JID.String()), true)
	}
	batch, readErr := s.reader.Groups(s.ctx, groups...)
	batch.JoinedGroups = err == nil
	s.store(batch, readErr)
	s.directory.groups.Store(true)
	s.loadAppState()
}

// LoadChannels stores the names of the channels that the owner follows.
func (s *Session) LoadChannels(ctx context.Context) error {
	ctx, cancel := s.within(ctx)
	defer cancel()
	channels, err := s.client.GetSubscribedNewsletters(ctx)
	if err != nil {
		return unreachable(err)
	}
	s.during(func() { s.store(s.reader.Channels(channels...), nil) })
	return nil
}

// Describe fetches, in the background, the names of groups and channels that a batch brings to light.
func (s *Session) Describe(batch domain.Batch) {
	for i := range batch.Messages {
		chat := batch.Messages[i].Chat
		// History names its groups, many of which the owner has left.
		if isNewGroup := chat.Kind() == domain.GroupChat && batch.History == nil && s.directory.groups.Load(); !isNewGroup && chat.Kind() != domain.ChannelChat {
			continue
		}
		if _, known := s.directory.described.LoadOrStore(chat, true); !known {
			s.spawn(func() {
				if err := s.describe(chat); err != nil {
					s.note("a chat's name was not fetched", err)
				}
			})
		}
	}
}

func (s *Session) describe(chat domain.Address) error {
	jid, err := jidOf(chat)
	if err != nil {
		return err
	}
	if chat.Kind() == domain.ChannelChat {
		channel, err := s.client.GetNewsletterInfo(s.ctx, jid)
		if err == nil && channel != nil {
			s.store(s.reader.Channels(channel), nil)
		}
		return err
	}
	group, err := s.client.GetGroupInfo(s.ctx, jid)
	if err == nil {
		s.store(s.reader.Groups(s.ctx, group))
	}
	return err
}
