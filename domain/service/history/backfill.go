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
	// Enough stops the backfill once the period has this many messages without a hole. If it is zero, none are counted.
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
	b := backfill{Request: request, phone: &phone{Service: s, timeout: rules.BackfillTimeout}}
	reason, err := b.run(ctx)
	switch {
	case isOffline(err):
		return domain.StoppedOffline, nil
	case domain.HasCode(err, domain.RateLimited):
		return domain.NotBackfilled, nil
	}
	return reason, err
}

func isOffline(err error) bool {
	return domain.HasCode(err, domain.Offline) || domain.HasCode(err, domain.NotLinked)
}

// backfill is the fetching of one chat.
type backfill struct {
	Request
	*phone
	// maxPages, if not zero, stops it with [domain.LimitReached].
	maxPages int
	// byTime allows one request with no anchor, for a hole after which no message is known.
	byTime bool

	// before is a Unix second. Holes that end after it have been given up.
	before int64
	// pages counts the answers that brought something.
	pages int
	// answer is the most telling one that the phone has given about this chat, or "" if it has not been asked.
	answer connection.Answer
}

func (b *backfill) run(ctx context.Context) (gaveUp domain.StopReason, err error) {
	b.before = archive.AllTime.Stop
	for {
		next, err := b.nextTarget(ctx)
		if err != nil || next == nil {
			return gaveUp, err
		}
		if b.maxPages > 0 && b.pages >= b.maxPages {
			return domain.LimitReached, nil
		}
		switch reason, err := b.fetchPage(ctx, next); {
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
		var run archive.Range
		if b.Enough > 0 {
			if run, err = r.Range(b.Chat, domain.Period{From: reached, To: b.Period.To}, b.Enough); err != nil || run.Cut {
				return err
			}
		}
		b.Progress(run.Count, reached)
		next = &target{span: newest, sync: evidence.Sync}
		next.anchors, next.addresses, err = r.Anchors(b.Chat, newest.Stop-1, maxAnchors)
		return err
	})
	return next, err
}

// fetchPage tries anchors and addresses until the archive reaches further back, or leaves that to a sync under way.
func (b *backfill) fetchPage(ctx context.Context, from *target) (domain.StopReason, error) {
	if err := b.connection.Ready(ctx); err != nil {
		return "", err
	}
	if b.awaitsSync(from.sync) {
		return "", pause(ctx)
	}
	if len(from.anchors) == 0 && b.byTime {
		return "", b.askByTime(ctx, from)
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
		answer, err := b.askAndNote(ctx, request)
		if err != nil {
			return "", err
		}
		after, err := b.nextTarget(ctx)
		switch {
		case err != nil:
			return "", err
		case after == nil:
			b.gotPage(anchor.Chat, from)
			return "", nil
		case answer == connection.Denied:
			return domain.PhoneDenied, nil
		case after.Stop < from.Stop || len(after.anchors) > 0 && after.anchors[0].ID != from.anchors[0].ID:
			b.gotPage(anchor.Chat, from)
			return "", nil
		case answer == connection.Answered:
			answered = append(answered, anchor.Chat)
		}
	}
	return domain.PhoneNoResponse, nil
}

// askByTime asks for the page before the end of a hole, which only a phone that goes by time can find.
// Such a page is evidence only between its messages, so the hole's end stays open.
func (b *backfill) askByTime(ctx context.Context, from *target) error {
	b.byTime = false
	for _, address := range b.inOrder(from.addresses) {
		anchor := domain.Anchor{Chat: address, Time: time.Unix(from.Stop, 0)}
		answer, err := b.askAndNote(ctx, connection.HistoryRequest{Anchor: anchor, Addresses: from.addresses, Timeout: min(b.timeout, retryTimeout)})
		if err != nil {
			return err
		}
		if answer == connection.Silent {
			continue
		}
		after, err := b.nextTarget(ctx)
		if err == nil && (after == nil || after.span != from.span) {
			b.gotPage(address, from)
		}
		return err
	}
	return nil
}

func (b *backfill) askAndNote(ctx context.Context, request connection.HistoryRequest) (connection.Answer, error) {
	answer, err := b.ask(ctx, request)
	if err == nil && (answer != connection.Silent || b.answer == "") {
		b.answer = answer
	}
	return answer, err
}

func (b *backfill) gotPage(address domain.Address, from *target) {
	b.pages++
	if len(from.addresses) > 1 {
		b.lastAddress = address
	}
}

// attempts pairs the best anchors with each address. Phones are reported to ignore anchors that a
// linked device sent, whose IDs start with 3EB0, and to know a chat by only one of its addresses.
//
// An empty answer proves nothing, so the start of a chat is found from the second anchor: a phone that has
// nothing older answers it with the first message and "no more". If there is only one message, an anchor with no ID just after it is the second.
// Most chats of an account are short, so paced work begins with the second anchor, which settles one in a single request.
func (b *backfill) attempts(from *target) (all []domain.Anchor) {
	isFromPhone := func(a domain.Anchor) bool { return !strings.HasPrefix(a.ID, "3EB0") }
	anchors := preferring(from.anchors, isFromPhone)
	switch {
	case len(anchors) == 1:
		anchors = append(anchors, domain.Anchor{Time: anchors[0].Time.Add(time.Second)})
	case b.paced && b.pages == 0 && isFromPhone(anchors[1]):
		anchors[0], anchors[1] = anchors[1], anchors[0]
	}
	addresses := b.inOrder(from.addresses)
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
