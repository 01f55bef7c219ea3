package history

import (
	"math"
	"slices"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// lackingChat is a chat that lacks evidence for some of a period.
type lackingChat struct {
	domain.Chat
	// anchored is set if a known message lies after some of what it lacks.
	anchored bool
}

// isFetchable leaves out channels, whose posts are not part of the phone's history, statuses, which expire, and files.
func isFetchable(c domain.Chat) bool {
	return c.Kind != domain.ChannelChat && c.Kind != domain.StatusChat && !c.Imported
}

// MayHelp reports whether a backfill might bring some of what an answer lacks.
func MayHelp(c domain.Coverage) bool {
	onlyUnfetchable := c.Lacking != nil && c.Lacking.Count == len(c.Lacking.Latest) && !slices.ContainsFunc(c.Lacking.Latest, isFetchable)
	return c.StopReason == domain.NotBackfilled && !onlyUnfetchable
}

// lackingChats lists, most recently active first, the readable chats that lack some of a period. Given an ID, it considers
// only that chat. It leaves out the time that is not kept, and that since the last catch-up, which is in WhatsApp's queue.
func lackingChats(r *archive.Reader, only domain.ChatID, period domain.Period, now time.Time) ([]lackingChat, error) {
	evidence, err := r.Evidence(only, period)
	if err != nil {
		return nil, err
	}
	at := caughtUpAt(now).afterLinking(r)
	want := wanted(period, at)
	if keptFrom := r.KeptFrom(); !keptFrom.IsZero() {
		want.Start = min(max(want.Start, keptFrom.Unix()), want.Stop)
	}
	var oldestHoles []span // of each chat that falls short
	listed := r.Lacking(evidence, func(spans []span) bool {
		ofChat := evidence
		ofChat.Chats = [][]span{spans}
		missing := holes(ofChat, want, at)
		if len(missing) > 0 {
			oldestHoles = append(oldestHoles, missing[0].span)
		}
		return len(missing) > 0
	}, math.MaxInt)
	if listed == nil {
		return nil, nil
	}
	chats := make([]lackingChat, len(listed.Latest))
	for i, chat := range listed.Latest {
		anchors, _, err := r.Anchors(chat.ID, oldestHoles[i].Stop-1, 1)
		if err != nil {
			return nil, err
		}
		chats[i] = lackingChat{chat, len(anchors) > 0}
	}
	return chats, nil
}
