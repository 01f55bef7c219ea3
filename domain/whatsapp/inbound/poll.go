package inbound

import (
	"crypto/sha256"
	"encoding/hex"
	"hash/crc32"
	"strconv"
	"strings"

	"go.mau.fi/whatsmeow/proto/waCommon"
	"go.mau.fi/whatsmeow/proto/waE2E"

	"wamcp/domain"
)

func pollContent(m *waE2E.PollCreationMessage) content {
	poll := &domain.Poll{Options: make([]domain.PollOption, len(m.Options)), Multiple: m.GetSelectableOptionsCount() != 1}
	for i, option := range m.Options {
		poll.Options[i].Name = domain.Plain(option.GetOptionName()) // not trimmed: votes name it by its hash
	}
	c := newContent(domain.PollMessage, m.ContextInfo, m.GetName())
	c.Details.Poll = poll
	return c
}

// pollResultsContent is text, because the counts are only the sender's claim.
func pollResultsContent(m *waE2E.PollResultSnapshotMessage) content {
	parts := []string{m.GetName()}
	for _, option := range m.PollVotes {
		parts = append(parts, option.GetOptionName()+": "+strconv.FormatInt(option.GetOptionVoteCount(), 10))
	}
	return textContent(m.ContextInfo, parts...)
}

// choices is the value of a [domain.ChangeVote].
func choices(vote *waE2E.PollVoteMessage) string {
	var hashes []string
	for _, hash := range vote.GetSelectedOptions() {
		if len(hash) == sha256.Size {
			hashes = append(hashes, hex.EncodeToString(hash))
		}
	}
	return strings.Join(hashes, ",")
}

// addedOption records an option that m adds to the poll under key.
func (b *builder) addedOption(from origin, m unwrapped, key *waCommon.MessageKey, added *waE2E.PollAddOptionMessage) {
	name := domain.Plain(added.GetAddOption().GetOptionName())
	if name == "" || m.viewOnce {
		b.add(from, malformed(m))
		return
	}
	b.change(from, m, key, domain.ChangePollOption, optionMillis(from), name)
}

// optionMillis dates an added option, which states no time. The ID picks the millisecond,
// because two changes of one person and one time would be taken for one.
func optionMillis(from origin) int64 {
	return from.Time.UnixMilli() + 1 + int64(crc32.ChecksumIEEE([]byte(from.ID))%999)
}
