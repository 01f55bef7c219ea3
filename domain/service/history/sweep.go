package history

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/store/archive"
	"wamcp/domain/waits"
	"wamcp/domain/whatsapp/connection"
)

const (
	// maxRequests bounds one job.
	maxRequests = 2000
	// pagesPerTurn keeps a long chat from holding up the others.
	pagesPerTurn = 20
	// A job waits reconnectTimeout for a lost connection, and at most maxReconnects times for one chat.
	reconnectTimeout = time.Minute
	maxReconnects    = 3
)

// maxMisses is how many chats in a row may bring nothing, by what the phone answered.
// One is too few, since a phone ignores or refuses single chats while it serves the others.
var maxMisses = map[connection.Answer]int{connection.Silent: 2, connection.Denied: 3, connection.Answered: 10}

// streak counts the chats that have brought nothing since one did, by what the phone answered.
type streak map[connection.Answer]int

func (s streak) isTooLong() bool {
	for answer, count := range s {
		if count >= maxMisses[answer] {
			return true
		}
	}
	return false
}

// sweep is one run of a job through the chats that lack its period.
type sweep struct {
	*phone
	request jobRequest
	report  func(jobs.Progress)
	// earlier is what recent jobs missed, and misses what this one has.
	earlier, misses misses

	listed   map[domain.ChatID]bool
	progress jobs.Progress
	// Requests with no anchor have a streak of their own, since a phone may ignore them all and serve the rest.
	fruitless, fruitlessByTime streak
}

func newSweep(p *phone, request jobRequest, report func(jobs.Progress)) *sweep {
	return &sweep{
		phone: p, request: request, report: report, misses: misses{}, listed: map[domain.ChatID]bool{},
		progress: jobs.Progress{Stage: StageAskingPhone}, fruitless: streak{}, fruitlessByTime: streak{},
	}
}

// run returns why it left chats unasked, or "" if it did not.
func (s *sweep) run(ctx context.Context) (domain.StopReason, error) {
	for {
		// Chats may come to light meanwhile, as in the first sync.
		queue, err := s.newChats(ctx)
		if err != nil || len(queue) == 0 {
			return "", err
		}
		s.progress.ChatsTotal += len(queue)
		for ; len(queue) > 0; queue = queue[1:] {
			if s.requests >= maxRequests {
				return domain.LimitReached, nil
			}
			reason, err := s.takeTurn(ctx, queue[0].ID)
			switch {
			case err != nil:
				return "", err
			case s.fruitless.isTooLong():
				return reason, nil
			case reason == domain.LimitReached:
				queue = append(queue, queue[0])
			default:
				s.progress.ChatsDone++
			}
		}
	}
}

// newChats lists the chats to ask for that it has not listed before. The most recently active come first, except that
// those with no anchor or a recent miss come last: otherwise the same few could stop every job.
func (s *sweep) newChats(ctx context.Context) (chats []lackingChat, err error) {
	err = s.ReadAfterSync(ctx, func(r *archive.Reader, at Moment) error {
		chats, err = lackingChats(r, s.request.Chat, s.request.Period, at.Now)
		return err
	})
	chats = slices.DeleteFunc(chats, func(c lackingChat) bool { return s.listed[c.ID] || !isFetchable(c.Chat) })
	for _, c := range chats {
		s.listed[c.ID] = true
	}
	rank := func(c lackingChat) (rank int) {
		if !c.anchored {
			rank = 2
		}
		if s.earlier[c.ID] != "" {
			rank++
		}
		return rank
	}
	slices.SortStableFunc(chats, func(a, b lackingChat) int { return cmp.Compare(rank(a), rank(b)) })
	return chats, err
}

// takeTurn fetches up to pagesPerTurn of a chat, and notes how that went.
func (s *sweep) takeTurn(ctx context.Context, chat domain.ChatID) (domain.StopReason, error) {
	b := backfill{
		Request: Request{Chat: chat, Period: s.request.Period, Progress: func(int, time.Time) { s.report(s.progress) }},
		phone:   s.phone, maxPages: pagesPerTurn,
		// With no anchor there is nothing to vary, so a request that the phone has answered is not made again.
		byTime: s.earlier[chat] != connection.Answered && !s.fruitlessByTime.isTooLong(),
	}
	reason, err := s.fetch(ctx, &b)
	switch {
	case domain.HasCode(err, domain.Forbidden), domain.HasCode(err, domain.NotFound):
		return "", nil // it may no longer be read, or is gone
	case err != nil:
		return "", err
	}
	missed := b.answer != "" && reason != "" && reason != domain.LimitReached
	if missed {
		s.misses[chat] = b.answer
	}
	switch {
	case b.pages > 0:
		clear(s.fruitless)
		clear(s.fruitlessByTime)
	case missed && reason == domain.NoAnchor:
		s.fruitlessByTime[b.answer]++
	case missed:
		s.fruitless[b.answer]++
	}
	return reason, nil
}

// fetch runs a backfill through short losses of the connection, and counts the messages that it brings.
func (s *sweep) fetch(ctx context.Context, b *backfill) (domain.StopReason, error) {
	before, err := s.countMessages(ctx, b.Chat)
	if err != nil {
		return "", err
	}
	reason, err := b.run(ctx)
	for tries := 0; isOffline(err) && tries < maxReconnects && s.reconnects(ctx); tries++ {
		reason, err = b.run(ctx)
	}
	if err != nil {
		return "", err
	}
	after, err := s.countMessages(ctx, b.Chat)
	s.progress.Messages += max(0, after-before)
	return reason, err
}

func (s *sweep) countMessages(ctx context.Context, chat domain.ChatID) (count int, err error) {
	err = s.gate.Read(ctx, func(r *archive.Reader) error {
		count, err = r.Count(archive.Filter{Chat: chat, Period: s.request.Period}, math.MaxInt)
		return err
	})
	return count, err
}

// reconnects waits for a connection that may come back by itself, and reports whether it has.
func (s *sweep) reconnects(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, reconnectTimeout)
	defer cancel()
	for waits.Sleep(ctx, time.Second) {
		report, err := s.connection.Report(ctx)
		switch {
		case err != nil:
		case report.Usable:
			return true
		case report.NeedsPerson(), report.Connection == domain.Banned, report.Problem == domain.KeptOffline:
			return false
		}
	}
	return false
}
