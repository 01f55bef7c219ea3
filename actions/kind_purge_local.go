package actions

import (
	"strings"

	"wamcp/domain"
	"wamcp/domain/archive"
)

var purgeLocalKind = kind{
	name: purgeLocal, fields: "period sender query", portuguese: "APAGAR DO ARQUIVO LOCAL", english: "PURGING THE LOCAL ARCHIVE OF", grave: true, plan: planPurgeLocal,
}

const purgeLocal Kind = "purge_local"

// isLocal reports whether r concerns the archive alone, and so needs no account and no connection.
func (r *record) isLocal() bool { return r.Kind == purgeLocal }

func planPurgeLocal(p *plan) error {
	if strings.TrimSpace(p.To+p.Period+p.Sender+p.Query) == "" {
		return invalid("nothing says which messages to remove").WithHint("Give a chat, a period, a sender or a query. Those given must all match.")
	}
	period, err := p.ledger.account.Period(p.Period, p.record.CreatedAt)
	if err != nil {
		return err
	}
	p.say("Apagar só do arquivo local. Nada muda no WhatsApp", "Remove from the local archive only. Nothing changes on WhatsApp")
	to := archive.Recipient{Chat: domain.Chat{Name: p.pick("Todas as conversas", "All chats")}}
	if p.To == "" {
		p.record.Searched = p.settings.ReadAllow
	} else if to, _, err = p.resolve(p.To); err != nil {
		return err
	}
	if err := p.bind(to); err != nil {
		return err
	}
	var set archive.Pruning
	err = p.read(func(r *archive.Reader) error {
		filter, err := p.purgeFilter(r, period)
		if err == nil {
			set, err = r.Pruning(filter)
		}
		return err
	})
	if err != nil {
		return err
	}
	if len(set.Refs) == 0 {
		return domain.Errorf(domain.NotFound, "no message matches").WithHint("Nothing was removed. whatsapp_find takes the same filters.")
	}
	p.warn(to.ID == "" && len(p.settings.ReadAllow) > 0, "As conversas fora de read_allow não foram examinadas, e ficam como estão.",
		"Chats outside read_allow were not searched, and keep their messages.")
	p.say("Conversas atingidas: %d", "Chats affected: %d", set.Chats)
	return p.remove(set)
}

func (p *plan) purgeFilter(r *archive.Reader, period domain.Period) (archive.Filter, error) {
	filter := archive.Filter{Chat: p.to.ID, Period: period, Query: strings.TrimSpace(p.Query)}
	if !period.IsZero() {
		p.say("Período: %s", "Period: %s", inLine(p.Period))
	}
	if filter.Query != "" {
		p.say("Com o texto: %s", "With the text: %s", inLine(filter.Query))
	}
	if p.Sender == "" {
		return filter, nil
	}
	sender, err := r.Sender(p.Sender, p.to.ID)
	filter.Sender = sender.ID
	p.say("Escritas por: %s", "Written by: %s", withPhone(sender.Name, sender.Phone))
	return filter, err
}
