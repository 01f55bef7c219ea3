package history

import (
	"context"
	"time"

	"wamcp/domain"
	"wamcp/domain/whatsapp/connection"
)

// maxTries is how often a request is made that WhatsApp answers with a 429. The connection pauses after each.
const maxTries = 3

// phone is what one piece of work learns of the phone, and keeps from chat to chat.
type phone struct {
	*Service
	timeout time.Duration
	// paced is set for work that goes through many chats.
	paced bool

	requests int
	// lastAddress is the one that the phone last answered for, in a chat that has several.
	lastAddress domain.Address
	// synced and syncedAt are the first sync's progress when it last moved.
	synced   int
	syncedAt time.Time
}

func (p *phone) ask(ctx context.Context, request connection.HistoryRequest) (answer connection.Answer, err error) {
	request.Paced = p.paced
	p.requests++
	for range maxTries {
		if answer, err = p.connection.AskHistory(ctx, request); !domain.HasCode(err, domain.RateLimited) {
			break
		}
	}
	return answer, err
}

// inOrder puts first the sort of address, a number or a hidden ID, that the phone last answered for.
func (p *phone) inOrder(addresses []domain.Address) []domain.Address {
	isNumber := p.lastAddress.Phone() != ""
	return preferring(addresses, func(a domain.Address) bool { return p.lastAddress != "" && (a.Phone() != "") == isNumber })
}

// awaitsSync reports whether history that may fill a hole is on its way, and still moving.
func (p *phone) awaitsSync(sync domain.Sync) bool {
	if p.syncedAt.IsZero() || sync.Done != p.synced {
		p.synced, p.syncedAt = sync.Done, time.Now()
	}
	return sync.Pending > 0 && time.Since(p.syncedAt) < p.timeout
}
