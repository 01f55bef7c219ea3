// Package query answers questions about chats, messages and people, under the policy of the call. It can send nothing.
package query

import (
	"context"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
	"wamcp/domain/whatsapp"
	"wamcp/domain/whatsapp/connection"
	"wamcp/media/extract"
)

// These are the plain values of the archive's lists. A front end takes them from here, since it may not import the archive.
type (
	Listed[T any] = archive.Listed[T]
	Position      = archive.Position
	ChatFilter    = archive.ChatFilter
	Members       = archive.Members
	ChatView      = archive.ChatView
)

// Connection is what the service asks of WhatsApp.
type Connection interface {
	Await(ctx context.Context, timeout time.Duration) (connection.Report, error)
	Report(context.Context) (connection.Report, error)
	LoadChannels(context.Context) error
	Lookup(ctx context.Context, spellings []string) (string, error)
	ProfileOf(context.Context, domain.Address) (whatsapp.Profile, error)
}

// Config is what a Service is made of.
type Config struct {
	Gate       archive.Gate
	History    *history.Service
	Connection Connection
	// CheckInPlace fails once the archive's file has been moved, removed or replaced.
	CheckInPlace func() error
	Processors   func(context.Context) (extract.Processors, error)
	ProfileName  string
	Now          func() time.Time
}

// Service reads one profile.
type Service struct{ cfg Config }

func New(cfg Config) *Service { return &Service{cfg} }

// Chat finds a chat to read by its ID, name or number, without waiting for the archive to catch up.
func (s *Service) Chat(ctx context.Context, selector string) (chat domain.Chat, err error) {
	err = s.cfg.Gate.Read(ctx, func(r *archive.Reader) error {
		chat, err = r.LikelyChat(selector)
		return err
	})
	return chat, err
}

// AwaitIndex reports whether searches work again, after waiting at most timeout for the index to be built.
func (s *Service) AwaitIndex(ctx context.Context, timeout time.Duration) bool {
	return s.cfg.Gate.AwaitIndex(ctx, timeout)
}

// period reads a period as of the start of a walk, so that it is the same on every page.
func (s *Service) period(ctx context.Context, text string, w *Walk) (domain.Period, error) {
	rules, err := s.cfg.Gate.Policy(ctx)
	if err != nil {
		return domain.Period{}, err
	}
	return rules.Period(text, w.start())
}
