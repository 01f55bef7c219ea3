package actions

import "wamcp/domain"

var clearChatKind = kind{
	name: "clear_chat", label: "clear_chat ## action", verb: "CLEARING THE CHAT",
	act: domain.ActClearChat, alwaysRisky: true, plan: planClearChat, stage: (*Ledger).stageChatState,
}

func planClearChat(p *plan) error {
	if err := p.bindConversation(); err != nil {
		return err
	}
	p.describe("Delete all of this chat's messages from your devices")
	return p.removeAllMessages()
}
