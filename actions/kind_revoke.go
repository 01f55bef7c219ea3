package actions

import (
	"time"

	"wamcp/domain"
)

var revokeKind = kind{
	name: "revoke", label: "revoke ## action", verb: "DELETING FOR EVERYONE IN",
	fields: []string{"message_id"}, act: domain.ActRevoke, alwaysRisky: true, plan: planRevoke,
}

const revokeWindow = 48 * time.Hour

func planRevoke(p *plan) error {
	m, err := p.bindUndeletedMessage(p.MessageID)
	if err != nil {
		return err
	}
	if !m.FromMe && !p.to.OwnerIsAdmin {
		return invalid("only its author, or an admin of its group, can delete a message for everyone").WithHint("Kind delete_for_me removes it from the owner's devices.")
	}
	if err := p.limitToWindow(m, revokeWindow, "two days"); err != nil {
		return err
	}
	p.describe("Delete for everyone 1 message, by %s", p.cite(m))
	return nil
}
