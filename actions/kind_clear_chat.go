package actions

import (
	"wamcp/domain"
)

var clearChatKind = kind{name: "clear_chat", label: "clear_chat ## action", portuguese: "LIMPAR A CONVERSA", english: "CLEARING THE CHAT", grave: true, plan: planClearChat}

func planClearChat(p *plan) error {
	if err := p.conversation(); err != nil {
		return err
	}
	p.say("Apagar dos seus aparelhos todas as mensagens desta conversa", "Delete all of this chat's messages from your devices")
	return p.removeAll(domain.ActClearChat)
}
