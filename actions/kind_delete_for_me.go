package actions

import (
	"wamcp/domain"
	"wamcp/domain/store/archive"
)

var deleteForMeKind = kind{
	name: "delete_for_me", label: "delete_for_me ## action", verb: "DELETING FOR ME IN",
	fields: []string{"message_id"}, act: domain.ActDeleteForMe, alwaysRisky: true, plan: planDeleteForMe, stage: (*Ledger).stageChatState,
}

func planDeleteForMe(p *plan) error {
	m, err := p.bindMessage(p.MessageID)
	if err != nil {
		return err
	}
	set, err := query(p, func(r *archive.Reader) (archive.Pruning, error) { return r.PruningOf(m.ID) })
	if err != nil {
		return err
	}
	p.describe("Delete from your devices the message by %s", p.cite(m))
	return p.freezeRemoval(set)
}
