package inbound_test

import (
	"testing"

	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain"
)

func TestPanicCostsOneMessage(t *testing.T) {
	r := newRig(t)
	const vote = `{"pollUpdateMessage":{"pollCreationMessageKey":{"ID":"T"}}}`
	sealed := only(t, r.event(t, live(bia, bia, vote)).Sealed)
	r.client.Store.MsgSecrets = nil // so that reading a vote panics

	isKept := func(row domain.Incoming) {
		t.Helper()
		same(t, row.Key, key(bia, bia, "M1"))
		same(t, row.Details.Unsupported, "pollUpdateMessage")
		same(t, len(row.Raw) > 0, true)
	}
	isKept(only(t, r.event(t, live(bia, bia, vote)).Messages))

	stored := r.history(t, blob(bia, entry("M2", 1, `"message":`+hello)+","+entry("M1", 0, `"message":`+vote))).Messages
	same(t, len(stored), 2)
	isKept(stored[0])
	same(t, stored[1].Text, "Oi")

	batch, opened, err := r.Unseal(t.Context(), sealed)
	check(t, err)
	same(t, opened, true)
	isKept(only(t, batch.Messages))

	same(t, only(t, r.event(t, (*events.GroupInfo)(nil)).Messages).Details.Unsupported, "GroupInfo")
}
