package approval

import (
	"context"

	"wamcp/actions"
	"wamcp/domain"
)

// Answer is the value of the button that the owner pressed.
type Answer string

// The answers. Trust is a yes that also trusts the chat, if that is on offer. A no after a yes takes the yes back.
const (
	Yes   Answer = "yes"
	Trust Answer = "trust"
	No    Answer = "no"
)

// IsValid reports whether a is one of the answers.
func (a Answer) IsValid() bool { return a == Yes || a == Trust || a == No }

// Record puts the answer in the ledger, with the By and How of author. One that comes after the action has left pending
// changes nothing, and is not an error.
func (a Answer) Record(ctx context.Context, ledger Ledger, action actions.Action, author actions.Decision) (isLate bool, err error) {
	decision := actions.Decision{Approves: a != No, Trusts: a == Trust && action.CanTrust(), By: author.By, How: author.How}
	err = ledger.Decide(ctx, action.ID, decision)
	if domain.HasCode(err, domain.InvalidRequest) || domain.HasCode(err, domain.ActionExpired) {
		if latest, _ := ledger.GetUnrestricted(ctx, action.ID); latest.ID != "" && latest.Status != actions.Pending {
			return true, nil
		}
	}
	return false, err
}
