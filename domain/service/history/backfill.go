package history

import (
	"context"
	"slices"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/whatsapp/connection"
)

const (
	// anchorChoice is how many of the oldest messages are considered as anchors, and anchorTries how many are tried.
	anchorChoice = 20
	anchorTries  = 2
	syncPoll     = 100 * time.Millisecond
	// awakePatience is how long a phone that has just answered gets for a request that it may not understand.
	awakePatience = 5 * time.Second
)

// Request says how far back a chat is wanted.
type Request struct {
	Chat   domain.ChatID
	Period domain.Period
	// Enough is the number of newest messages beyond which no more are needed.
	Enough int
	// Progress is told, after each page, how many messages of the period there are and how far back they go.
	Progress func(messages int, reached time.Time)
}

// Backfill asks the phone, page by page from newest to oldest, for what the archive lacks of a
// period. It returns why some of it could not be had, or "" if nothing more was needed.
func (s *Service) Backfill(ctx context.Context, request Request) (domain.StopReason, error) {
	rules, err := s.gate.Policy(ctx)
	if err != nil {
		return "", err
	}
	b := backfill{Request: request, Service: s, patience: rules.BackfillTimeout, before: archive.AllTime.Stop}
	var obstacle domain.StopReason
	for {
		next, err := b.survey(ctx)
		if err != nil || next == nil {
			return obstacle, err
		}
		switch reason, err := b.fetchPage(ctx, next); {
		case domain.HasCode(err, domain.Offline), domain.HasCode(err, domain.NotLinked):
			return domain.StoppedOffline, nil
		case err != nil:
			return obstacle, err
		case reason == domain.NoAnchor:
			obstacle, b.before = reason, next.Start // an older hole may have one
		case reason != "":
			return reason, nil
		}
	}
}

type backfill struct {
	Request
	*Service
	patience time.Duration
	// before is the second from which holes have been given up.
	before int64
	// answersTo is the address that the phone last answered for.
	answersTo domain.Address
	// synced and syncedAt are the first sync's progress when it last moved.
	synced   int
	syncedAt time.Time
}

// edge is the newest hole that is left, with the means to shrink it.
type edge struct {
	span
	anchors   []domain.Anchor
	addresses []domain.Address
	sync      domain.Sync
}

// survey returns nil when nothing is left to ask for.
func (b *backfill) survey(ctx context.Context) (next *edge, err error) {
	err = b.gate.Read(ctx, func(r *archive.Reader) error {
		evidence, err := r.Evidence(b.Chat, b.Period)
		if err != nil || evidence.FilesOnly {
			return err
		}
		// What came after the last catch-up is in WhatsApp's queue, not a matter for the phone.
		at := caughtUpAt(b.now()).afterLinking(r)
		left := slices.DeleteFunc(holes(evidence, wanted(b.Period, at), at), func(h hole) bool {
			return h.Stop > b.before || h.Stop <= r.KeptFrom().Unix()
		})
		if len(left) == 0 {
			return nil
		}
		newest := left[len(left)-1].span
		reached := time.Unix(newest.Stop-1, 0).In(r.Zone())
		run, err := r.Range(b.Chat, domain.Period{From: reached, To: b.Period.To}, b.Enough)
		if err != nil || run.Cut {
			return err
		}
		b.Progress(run.Count, reached)
		next = &edge{span: newest, sync: evidence.Sync}
		next.anchors, next.addresses, err = r.Anchors(b.Chat, newest.Stop-1, anchorChoice)
		return err
	})
	return next, err
}

// awaitsSync reports whether history that may fill the hole is on its way, and still moving.
func (b *backfill) awaitsSync(sync domain.Sync) bool {
	if b.syncedAt.IsZero() || sync.Done != b.synced {
		b.synced, b.syncedAt = sync.Done, time.Now()
	}
	return sync.Pending > 0 && time.Since(b.syncedAt) < b.patience
}

// fetchPage tries anchors and addresses until the archive reaches further back, or leaves that to a sync under way.
func (b *backfill) fetchPage(ctx context.Context, from *edge) (domain.StopReason, error) {
	if err := b.connection.Ready(ctx); err != nil {
		return "", err
	}
	if b.awaitsSync(from.sync) {
		return "", pause(ctx)
	}
	if len(from.anchors) == 0 {
		return domain.NoAnchor, nil
	}
	// answered holds the addresses for which the phone has answered with nothing new.
	var answered []domain.Address
	for _, anchor := range b.attempts(from) {
		request := connection.HistoryRequest{Anchor: anchor, Addresses: from.addresses, Timeout: b.patience}
		if anchor.ID == "" && !slices.Contains(answered, anchor.Chat) {
			continue
		}
		if anchor.ID == "" || len(answered) > 0 && !slices.Contains(answered, anchor.Chat) {
			request.Timeout = min(b.patience, awakePatience)
		}
		answer, err := b.connection.AskHistory(ctx, request)
		if err != nil {
			return "", err
		}
		now, err := b.survey(ctx)
		switch {
		case err != nil:
			return "", err
		case now == nil:
			return "", nil
		case answer == connection.Denied:
			return domain.PhoneDenied, nil
		case now.Stop < from.Stop || len(now.anchors) > 0 && now.anchors[0].ID != from.anchors[0].ID:
			b.answersTo = anchor.Chat
			return "", nil
		case answer == connection.Answered:
			answered = append(answered, anchor.Chat)
		}
	}
	return domain.PhoneNoResponse, nil
}

// attempts pairs the best anchors with each address. Phones are reported to ignore anchors that a
// linked device sent, whose IDs start with 3EB0, and to know a chat by only one of its addresses.
//
// An empty answer proves nothing, so the start of a chat is found from the second anchor: a phone that has
// nothing older answers it with the first message and "no more". If there is one message, a place after it serves.
func (b *backfill) attempts(from *edge) (all []domain.Anchor) {
	anchors := preferring(from.anchors, func(a domain.Anchor) bool { return !strings.HasPrefix(a.ID, "3EB0") })
	if len(anchors) == 1 {
		anchors = append(anchors, domain.Anchor{Time: anchors[0].Time.Add(time.Second)})
	}
	addresses := preferring(from.addresses, func(a domain.Address) bool { return a == b.answersTo })
	for _, anchor := range anchors[:min(len(anchors), anchorTries)] {
		for _, anchor.Chat = range addresses {
			all = append(all, anchor)
		}
	}
	return all
}

// preferring returns the good items followed by the others.
func preferring[T any](items []T, good func(T) bool) []T {
	bad := func(item T) bool { return !good(item) }
	return append(slices.DeleteFunc(slices.Clone(items), bad), slices.DeleteFunc(slices.Clone(items), good)...)
}

func pause(ctx context.Context) error {
	select {
	case <-time.After(syncPoll):
	case <-ctx.Done():
	}
	return ctx.Err()
}
