package actions

import (
	"testing"

	"wamcp/domain/whatsapp/sandbox"
)

// The winner of a race removes the frozen copy. An error for the loser would say that nothing was sent.
func TestStagingAfterAnotherCallerHasSentIsNoError(t *testing.T) {
	t.Parallel()
	s := newFixture(t)
	winner, loser := s.ledgers[0], s.ledgers[1]
	action, err := winner.Prepare(t.Context(), Draft{Kind: "file", Selector: "+" + sandbox.AnaLimaPhone, File: "data:,lista"})
	s.ok(err)
	stale, err := loser.read(action.ID)
	s.ok(err)
	_, err = winner.Confirm(t.Context(), action.ID, action.ConfirmationPhrase)
	s.ok(err)
	if _, err := loser.stageKind(t.Context(), stale); err == nil {
		t.Fatal("the frozen copy outlived the action")
	}
	_, err = loser.stage(t.Context(), stale)
	s.ok(err)
}
