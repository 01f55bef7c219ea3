package importer_test

import (
	"testing"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

func TestALateChangeDoesNotTakeAnImportedOriginal(t *testing.T) {
	r := linked(t)
	chat := r.add(android("09:00 Ana Lima: devo 5.000", "09:05 Ana Lima: pago sexta"), request{Into: "Ana Lima"}).ChatID
	edited, deleted := said(ana, ana, "09:00:10", "devo 50"), said(ana, ana, "09:05:10", "")
	edited.Edited, deleted.Deleted = true, true
	later := edited.Time.AddDate(0, 0, 7)
	r.ok(r.Archive.Apply(t.Context(), domain.Batch{Changes: []domain.Change{
		{Target: edited.Key, Kind: domain.ChangeEdit, Actor: ana, At: later, Value: edited.Text},
		{Target: deleted.Key, Kind: domain.ChangeRevoke, Actor: ana, At: later},
	}}, archive.WriteOptions{}))
	r.history(edited, deleted)

	var originals []string
	attempts := 0
	for _, m := range r.messages(chat) {
		attempts += len(m.Attempts)
		if m.Imported {
			originals = append(originals, m.Text)
		}
	}
	r.equal("what the file said", originals, []string{"devo 5.000", "pago sexta"})
	r.equal("attempts", attempts, 2)
}
