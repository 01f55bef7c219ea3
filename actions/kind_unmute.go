package actions

import (
	"wamcp/domain"
)

var unmuteKind = kind{name: "unmute", label: "unmute ## action", portuguese: "REATIVAR NOTIFICAÇÕES DE", english: "UNMUTING", plan: planUnmute}

func planUnmute(p *plan) error {
	if err := p.conversation(); err != nil {
		return err
	}
	p.act(domain.ActUnmute)
	p.say("Reativar as notificações desta conversa", "Turn this chat's notifications back on")
	return nil
}
