package actions

import "wamcp/domain"

var deleteChatKind = kind{
	name: "delete_chat", label: "delete_chat ## action", verb: "DELETING THE CHAT",
	act: domain.ActDeleteChat, alwaysRisky: true, plan: planDeleteChat, stage: (*Ledger).stageChatState,
}

func planDeleteChat(p *plan) error {
	if err := p.bindConversation(); err != nil {
		return err
	}
	if p.to.Kind == domain.GroupChat && !p.to.OwnerLeft {
		return invalid("a group can be deleted only after leaving it").WithHint("Use kind leave_group first, or clear_chat to stay in it.")
	}
	p.describe("Delete this chat from your devices, with all its messages")
	return p.removeAllMessages()
}
