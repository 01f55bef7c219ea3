package inbound

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/proto/waGroupHistory"
	"go.mau.fi/whatsmeow/proto/waWeb"

	"wamcp/domain"
)

// bundleLife is how long after it was sent a bundle found in history is still worth fetching.
const bundleLife = 14 * 24 * time.Hour

func (b *builder) historyNotice(metadata *waE2E.MessageHistoryMetadata) domain.Incoming {
	notice := domain.Notice{Kind: domain.NoticeHistoryShared, People: b.receivers(metadata)}
	if count := metadata.GetMessageCount(); count > 0 {
		notice.Value = strconv.FormatInt(count, 10)
	}
	return system(notice)
}

func (b *builder) receivers(metadata *waE2E.MessageHistoryMetadata) (people []domain.Address) {
	for _, receiver := range metadata.GetHistoryReceivers() {
		if person := b.person(parseJID(receiver)); person != "" {
			people = append(people, person)
		}
	}
	return people
}

// announceBundle records a bundle to fetch, if it is meant for the owner. It adds no row, since a notice comes with it.
func (b *builder) announceBundle(from origin, m unwrapped) {
	bundle := m.MessageHistoryBundle
	switch receivers := b.receivers(bundle.MessageHistoryMetadata); {
	case from.Chat.Kind() != domain.GroupChat, from.Sender == "", m.viewOnce, len(receivers) == 0:
		b.add(from, malformed(m))
	case !slices.Contains(receivers, b.owner), from.stored && time.Since(from.Time) > bundleLife:
	default:
		ticket := encode(&waE2E.MessageHistoryBundle{
			DirectPath: bundle.DirectPath, MediaKey: bundle.MediaKey, FileSHA256: bundle.FileSHA256, FileEncSHA256: bundle.FileEncSHA256,
		})
		b.Bundles = append(b.Bundles, domain.Bundle{Key: from.Key, Time: from.Time, Ticket: ticket})
	}
}

// SharedMessages converts the content of a bundle, oldest first. The member who shared it could have forged it,
// so only messages are taken: no name, alias or change, nothing later than the bundle, and nothing in the owner's name.
func (r *Reader) SharedMessages(ctx context.Context, bundle domain.Bundle, history *waGroupHistory.GroupHistory) ([]domain.Incoming, error) {
	b := r.begin(ctx)
	entries := slices.Concat(history.GetOutOfWindowPinnedMessages(), history.GetMessages(), history.GetCommentMessages())
	for _, list := range history.GetUncountedAssociatedMessageLists() {
		entries = append(entries, list.GetMessages()...)
	}
	for _, web := range entries {
		b.sharedMessage(bundle, web)
	}
	batch, err := b.finish()
	messages := slices.DeleteFunc(batch.Messages, func(m domain.Incoming) bool {
		// With no change to tie it to its carousel, a picture would outlive that message's deletion.
		return m.FromMe || m.Sender == "" || m.Missing || m.Deleted || m.Notice != nil || strings.HasPrefix(m.ID, domain.PartPrefix)
	})
	for i := range messages {
		messages[i].Details.SharedHistory, messages[i].ToMe = true, false
	}
	slices.SortStableFunc(messages, func(x, y domain.Incoming) int { return x.Time.Compare(y.Time) })
	return messages, err
}

func (b *builder) sharedMessage(bundle domain.Bundle, web *waWeb.WebMessageInfo) {
	key, at := web.GetKey(), fromSeconds(web.GetMessageTimestamp())
	elsewhere := key.GetRemoteJID() != "" && Address(parseJID(key.GetRemoteJID())) != bundle.Chat
	if key.GetID() == "" || web.GetMessage() == nil || elsewhere || at.IsZero() || at.After(bundle.Time) {
		return
	}
	author := cmp.Or(web.GetParticipant(), key.GetParticipant())
	if author == "" && key.GetFromMe() { // keys are written from the side of whoever shared
		author = string(bundle.Sender)
	}
	from := b.origin(parseJID(bundle.Chat), parseJID(author), false, key.GetID(), at)
	from.stored = true
	b.guarded(from, web.Message, func() { b.storedContent(from, web) })
}
