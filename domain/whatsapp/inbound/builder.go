package inbound

import (
	"context"
	"fmt"

	"go.mau.fi/whatsmeow"

	"wamcp/domain"
)

// builder is one batch under construction.
type builder struct {
	domain.Batch
	ctx    context.Context
	client *whatsmeow.Client

	owner, ownerHidden domain.Address
	// others maps each address met to the person's other one, or to "" while that is unknown.
	others map[domain.Address]domain.Address
	met    []domain.Address // the keys of others, in order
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

// finish adds the aliases of those who came under one address, at one look-up a person.
func (b *builder) finish() (domain.Batch, error) {
	for _, person := range b.met {
		b.otherAddress(person)
	}
	if b.err != nil {
		return domain.Batch{}, fmt.Errorf("read the key store: %w", b.err)
	}
	return b.Batch, nil
}
