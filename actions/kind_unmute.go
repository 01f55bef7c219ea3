package actions

import "wamcp/domain"

var unmuteKind = kind{
	name: "unmute", label: "unmute ## action", verb: "UNMUTING",
	act: domain.ActUnmute, plan: planUnmute, stage: (*Ledger).stageChatState,
}

func planUnmute(p *plan) error {
	p.describe("Turn this chat's notifications back on")
	return p.bindConversation()
}
