package inbound

import (
	"cmp"
	"context"

	"go.mau.fi/whatsmeow/types"

	"wamcp/domain"
)

// Groups converts whole descriptions of groups, stamped now.
func (r *Reader) Groups(ctx context.Context, groups ...*types.GroupInfo) (domain.Batch, error) {
	b := r.begin(ctx)
	for _, group := range groups {
		b.group(group)
	}
	return b.finish()
}

func (b *builder) group(g *types.GroupInfo) {
	if g == nil || Address(g.JID) == "" {
		return
	}
	update := domain.ChatUpdate{
		Chat:        Address(g.JID),
		At:          now(),
		Name:        nonEmpty(g.Name),
		Description: new(plainName(g.Topic)),
		Timer:       new(int(timerOf(g.GroupEphemeral))),
		AdminsOnly:  new(g.IsAnnounce),
		Community:   g.IsParent,
		// The announcement group of a community lists only some of its members.
		WholeRoster: len(g.Participants) > 0 && len(g.Participants) >= g.ParticipantCount,
	}
	b.alias(g.OwnerJID, g.OwnerPN)
	for _, p := range g.Participants {
		b.alias(cmp.Or(p.PhoneNumber, p.JID), cmp.Or(p.LID, p.JID))
		if person := b.person(p.JID); person != "" {
			update.Members = append(update.Members, domain.Member{Person: person, Admin: p.IsAdmin || p.IsSuperAdmin})
		}
	}
	b.Chats = append(b.Chats, update)
}

func timerOf(e types.GroupEphemeral) uint32 {
	if !e.IsEphemeral {
		return 0
	}
	return e.DisappearingTimer
}

// nonEmpty is nil for an empty name, so that the stored one stays.
func nonEmpty(text string) *string {
	if text = plainName(text); text == "" {
		return nil
	}
	return &text
}
