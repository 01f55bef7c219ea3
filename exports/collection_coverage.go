package exports

import (
	"slices"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
)

// namedLacking is how many of the partial chats a collection's coverage names.
const namedLacking = 3

// judge sets the coverage of each member that has none yet, and that of the whole.
// stopReasons has what ended the asking of the phone for each chat.
func (r Request) judge(reader *archive.Reader, c *collection, at history.Moment, stopReasons map[domain.ChatID]domain.StopReason) (err error) {
	var counted []*member
	for _, m := range c.members {
		if m.coverage.StopReason == "" {
			s := m.share
			if !r.IsExcerpt() {
				s.Excerpt = nil // taking every file of some types leaves none out
			}
			if m.coverage, err = coverageOf(reader, s, at, stopReasons[m.chat.ID]); err != nil {
				return err
			}
		}
		// A file from long ago would keep every later export partial.
		if !r.AllChats || !m.chat.Imported || m.count > 0 {
			counted = append(counted, m)
		}
	}
	c.coverage = coverageOfAll(counted)
	if !r.AllChats {
		return nil
	}
	// Only the account as a whole can tell of chats that are not known yet, and of the gaps that all share.
	account, err := history.Coverage(reader, "", r.Period, at, conversationKinds...)
	switch {
	case c.coverage.MayLack():
		c.coverage.Gaps, c.coverage.Imports = account.Gaps, account.Imports
		c.coverage.SyncedAt, c.coverage.BackedUpTo = account.SyncedAt, account.BackedUpTo
	case !account.Complete || !r.IsExcerpt():
		c.coverage = account
	}
	return err
}

// coverageOfAll is the coverage of some chats as one, with those that are lacking counted.
func coverageOfAll(members []*member) domain.Coverage {
	members = slices.SortedStableFunc(slices.Values(members), func(a, b *member) int { return b.lastAt.Compare(a.lastAt) })
	lacking := domain.LackingChats{Of: len(members)}
	for _, m := range members {
		if !m.coverage.MayLack() {
			continue
		}
		if lacking.Count++; lacking.Count <= namedLacking {
			lacking.Latest = append(lacking.Latest, m.chat)
		}
	}
	// Chats that the phone was never asked for come last, so that the whole has the reason why it was not.
	wasNotAsked := func(m *member) bool { return m.coverage.StopReason == domain.NotBackfilled }
	slices.SortStableFunc(members, func(a, b *member) int { return falseFirst(wasNotAsked(a), wasNotAsked(b)) })
	var coverages []domain.Coverage
	for _, m := range members {
		coverages = append(coverages, m.coverage)
	}
	whole := combine(coverages)
	if len(coverages) == 1 {
		whole = coverages[0] // with its gaps
	}
	if lacking.Count > 0 {
		whole.Lacking = &lacking
	}
	return whole
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
