package actions

import "wamcp/domain"

var clearChatKind = kind{
	name: "clear_chat", label: "clear_chat ## action", verb: "CLEARING THE CHAT",
	act: domain.ActClearChat, alwaysRisky: true, plan: planClearChat, stage: (*Ledger).stageChatState,
}

func planClearChat(p *plan) error {
	p.describe("Delete all of this chat's messages from your devices")
	return runSteps(p.bindConversation, p.removeAllMessages)
}
