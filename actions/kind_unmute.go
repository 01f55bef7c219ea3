package actions

import "wamcp/domain"

var unmuteKind = kind{
	name: "unmute", label: "unmute ## action", verb: "UNMUTING",
	act: domain.ActUnmute, plan: planUnmute, stage: (*Ledger).stageChatState,
}

func planUnmute(p *plan) error {
	if err := p.conversation(); err != nil {
		return err
	}
	p.say("Turn this chat's notifications back on")
	return nil
}
