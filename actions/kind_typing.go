package actions

import (
	"wamcp/domain"
)

var typingKind = kind{name: "typing", label: "typing ## action", portuguese: "MOSTRAR DIGITANDO PARA", english: "SHOWING TYPING TO", plan: planTyping}

func planTyping(p *plan) error {
	if err := p.conversation(); err != nil {
		return err
	}
	p.act(domain.ActType)
	p.say("Mostrar “digitando…” por alguns segundos", "Show “typing…” for a few seconds")
	return nil
}
