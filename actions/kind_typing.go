package actions

import "wamcp/domain"

var typingKind = kind{
	name: "typing", label: "typing ## action", verb: "SHOWING TYPING TO",
	act: domain.ActType, plan: planTyping,
}

func planTyping(p *plan) error {
	p.describe("Show “typing…” for a few seconds")
	return p.bindConversation()
}
