package history

import (
	"context"
	"slices"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/waits"
	"wamcp/domain/whatsapp/connection"
)

const (
	// maxAnchors is how many of the oldest messages are considered as anchors, and anchorTries how many are tried.
	maxAnchors  = 20
	anchorTries = 2
	syncPoll    = 100 * time.Millisecond
	// retryTimeout is how long a phone that has just answered gets for a request that it may not understand.
	retryTimeout = 5 * time.Second
)

// Request says how far back a chat is wanted.
type Request struct {
	Chat   domain.ChatID
	Period domain.Period
	// Enough stops the backfill once the period has this many messages without a hole.
	Enough int
	// Progress is called after each page with how many messages of the period there are and how far back they go.
	Progress func(messages int, reached time.Time)
}

// Backfill asks the phone, page by page from newest to oldest, for what the archive lacks of a
// period. It returns why some of it could not be had, or "" if nothing more was needed.
func (s *Service) Backfill(ctx context.Context, request Request) (domain.StopReason, error) {
	rules, err := s.gate.Policy(ctx)
	if err != nil {
		return "", err
	}
	b := backfill{Request: request, Service: s, timeout: rules.BackfillTimeout, before: archive.AllTime.Stop}
	var gaveUp domain.StopReason
	for {
		next, err := b.nextTarget(ctx)
		if err != nil || next == nil {
			return gaveUp, err
		}
		switch reason, err := b.fetchPage(ctx, next); {
		case domain.HasCode(err, domain.Offline), domain.HasCode(err, domain.NotLinked):
			return domain.StoppedOffline, nil
		case err != nil:
			return gaveUp, err
		case reason == domain.NoAnchor: // an older hole may have one
			gaveUp = reason
			b.before = next.Start
		case reason != "":
			return reason, nil
		}
	}
}

type backfill struct {
	Request
	*Service
	timeout time.Duration
	// before is a Unix second. Holes that end after it have been given up.
	before int64
	// lastAddress is the address that the phone last answered for.
	lastAddress domain.Address
	// synced and syncedAt are the first sync's progress when it last moved.
	synced   int
	syncedAt time.Time
}

// target is the newest hole that is left, with what is needed to ask the phone for it.
type target struct {
	span
	anchors   []domain.Anchor
	addresses []domain.Address
	sync      domain.Sync
}

// nextTarget returns nil when nothing is left to ask for.
func (b *backfill) nextTarget(ctx context.Context) (next *target, err error) {
	err = b.gate.Read(ctx, func(r *archive.Reader) error {
		evidence, err := r.Evidence(b.Chat, b.Period)
		if err != nil || evidence.FilesOnly {
			return err
		}
		// What came after the last catch-up is in WhatsApp's queue, so the phone is not asked for it.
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
		next = &target{span: newest, sync: evidence.Sync}
		next.anchors, next.addresses, err = r.Anchors(b.Chat, newest.Stop-1, maxAnchors)
		return err
	})
	return next, err
}

// awaitsSync reports whether history that may fill the hole is on its way, and still moving.
func (b *backfill) awaitsSync(sync domain.Sync) bool {
	if b.syncedAt.IsZero() || sync.Done != b.synced {
		b.synced, b.syncedAt = sync.Done, time.Now()
	}
	return sync.Pending > 0 && time.Since(b.syncedAt) < b.timeout
}

// fetchPage tries anchors and addresses until the archive reaches further back, or leaves that to a sync under way.
func (b *backfill) fetchPage(ctx context.Context, from *target) (domain.StopReason, error) {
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
		request := connection.HistoryRequest{Anchor: anchor, Addresses: from.addresses, Timeout: b.timeout}
		if anchor.ID == "" && !slices.Contains(answered, anchor.Chat) {
			continue
		}
		if anchor.ID == "" || len(answered) > 0 && !slices.Contains(answered, anchor.Chat) {
			request.Timeout = min(b.timeout, retryTimeout)
		}
		answer, err := b.connection.AskHistory(ctx, request)
		if err != nil {
			return "", err
		}
		after, err := b.nextTarget(ctx)
		switch {
		case err != nil:
			return "", err
		case after == nil:
			return "", nil
		case answer == connection.Denied:
			return domain.PhoneDenied, nil
		case after.Stop < from.Stop || len(after.anchors) > 0 && after.anchors[0].ID != from.anchors[0].ID:
			b.lastAddress = anchor.Chat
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
// nothing older answers it with the first message and "no more". If there is only one message, an anchor with no ID just after it is the second.
func (b *backfill) attempts(from *target) (all []domain.Anchor) {
	anchors := preferring(from.anchors, func(a domain.Anchor) bool { return !strings.HasPrefix(a.ID, "3EB0") })
	if len(anchors) == 1 {
		anchors = append(anchors, domain.Anchor{Time: anchors[0].Time.Add(time.Second)})
	}
	addresses := preferring(from.addresses, func(a domain.Address) bool { return a == b.lastAddress })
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
	waits.Sleep(ctx, syncPoll)
	return ctx.Err()
}
