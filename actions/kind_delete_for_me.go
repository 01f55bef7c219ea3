package actions

import (
	"wamcp/domain"
	"wamcp/domain/store/archive"
)

var deleteForMeKind = kind{
	name: "delete_for_me", label: "delete_for_me ## action", fields: "message_id", portuguese: "APAGAR PARA MIM EM", english: "DELETING FOR ME IN", grave: true, plan: planDeleteForMe,
}

func planDeleteForMe(p *plan) error {
	m, err := p.subject(p.Message)
	if err != nil {
		return err
	}
	var set archive.Pruning
	err = p.read(func(r *archive.Reader) (err error) {
		set, err = r.PruningOf(m.ID)
		return err
	})
	if err != nil {
		return err
	}
	p.act(domain.ActDeleteForMe, m.Target)
	p.say("Apagar dos seus aparelhos a mensagem de %s", "Delete from your devices the message by %s", p.cite(m))
	return p.remove(set)
}
