// Package inbound turns what whatsmeow reports into [domain.Batch] values.
// It touches neither the network nor the archive.
//
// An error from a [Reader] means that the key store failed, and the event should come again.
// Whatever a sender can get wrong is stored as an unsupported message instead.
package inbound

import (
	"context"
	"fmt"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain"
)

// Reader converts the events of one client. It is safe for concurrent use.
type Reader struct {
	client *whatsmeow.Client
}

// New returns a Reader over client's key store. The client need not be paired yet.
func New(client *whatsmeow.Client) *Reader { return &Reader{client: client} }

// Event converts any whatsmeow event except those of history and app state, which have their own methods.
// The batch is zero when the event holds nothing for the archive.
func (r *Reader) Event(ctx context.Context, event any) (batch domain.Batch, err error) {
	defer r.recoverEvent(ctx, event, &batch)
	b := r.begin(ctx)
	switch e := event.(type) {
	case *events.Message:
		b.liveMessage(e)
	case *events.UndecryptableMessage:
		b.undecryptable(e)
	case *events.Receipt:
		b.receipt(e)
	case *events.CallOffer: // which cannot tell how the call ended
		video := e.Data != nil && len(e.Data.GetChildrenByTag("video")) > 0
		b.add(b.callOrigin(e.BasicCallMeta), call(video, false, 0))
	case *events.CallOfferNotice:
		b.add(b.callOrigin(e.BasicCallMeta), call(e.Media == "video", false, 0))
	case *events.CallTerminate:
		if e.Reason == "timeout" { // an answered call has the other reasons too
			b.callEnded(b.callOrigin(e.BasicCallMeta), domain.MissedCall)
		}
	case *events.GroupInfo:
		b.groupChange(e)
	case *events.JoinedGroup:
		b.joinedGroup(e)
	case *events.Picture:
		if e.JID.Server == types.GroupServer {
			b.notice(b.actor(e.JID, &e.Author, nil, orNow(e.Timestamp)), domain.Notice{Kind: domain.NoticePicture})
		}
	case *events.NotifyAccountReachoutTimelock:
		b.timelock(e)
	case *events.NewsletterJoin:
		return r.Channels(&e.NewsletterMetadata), nil
	case *events.BusinessName:
		if e.Message == nil { // found by a look-up; one found in a message comes with that message
			b.name(b.person(e.JID), domain.BusinessName, e.NewBusinessName, now())
		}
	}
	return b.finish()
}

// builder is one batch under construction.
type builder struct {
	domain.Batch
	ctx    context.Context
	client *whatsmeow.Client

	owner, ownerHidden domain.Address
	// others maps each address seen to the person's other one, or to "" while that is unknown.
	others map[domain.Address]domain.Address
	seen   []domain.Address // the keys of others, in order
	named  map[nameKey]int  // index in Names

	err error // the key store's first failure
}

func (r *Reader) begin(ctx context.Context) *builder {
	return &builder{
		ctx:         ctx,
		client:      r.client,
		owner:       Address(r.client.Store.GetJID()),
		ownerHidden: Address(r.client.Store.GetLID()),
		others:      map[domain.Address]domain.Address{},
		named:       map[nameKey]int{},
	}
}

// finish looks up the other address of each person who came under only one.
func (b *builder) finish() (domain.Batch, error) {
	for _, person := range b.seen {
		b.otherAddress(person)
	}
	if b.err != nil {
		return domain.Batch{}, fmt.Errorf("read the key store: %w", b.err)
	}
	return b.Batch, nil
}
