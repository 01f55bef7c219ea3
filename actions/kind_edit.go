package actions

import (
	"slices"
	"time"

	"wamcp/domain"
)

var editKind = kind{name: "edit", label: "edit ## action", fields: "message_id text verbatim mentions", portuguese: "EDITAR MENSAGEM EM", english: "EDITING A MESSAGE IN", plan: planEdit}

const editWindow = 15 * time.Minute

func planEdit(p *plan) error {
	if err := requireText("text", p.Text, MaxText); err != nil {
		return err
	}
	m, err := p.standing(p.Message)
	if err != nil {
		return err
	}
	if m.Automatic { // a reply to the relay's question would approve what the question first said
		return domain.Errorf(domain.Forbidden, "what wamcp sent by itself cannot be edited").WithHint("Send a message of its own instead.")
	}
	if !m.FromMe || m.Type != domain.TextMessage || m.Forwarded {
		return invalid("only a text that the owner wrote can be edited").WithHint("Send a correction as a reply instead.")
	}
	if err := p.within(m, editWindow, "15 minutes"); err != nil {
		return err
	}
	p.act(domain.ActEdit, m.Target)
	p.replaced = m.Stored
	p.say("Trocar o texto de %s", "Replace the text of %s", p.cite(m))
	return p.body()
}

// replacesSentText reports whether the wording that an edit replaces went out through the ledger. If not, the
// owner typed it. Only a message of the last minutes can be edited, so its record is among the recent ones.
func (p *plan) replacesSentText(recent []*record) bool {
	target := p.out.Targets[0].ID
	return slices.ContainsFunc(recent, func(other *record) bool {
		sent := &other.Message
		wroteIt := sent.ID == target || sent.Act == domain.ActEdit && len(sent.Targets) > 0 && sent.Targets[0].ID == target
		return wroteIt && sent.Text == p.replaced && (other.Status == Sent || other.Status == Unconfirmed)
	})
}
