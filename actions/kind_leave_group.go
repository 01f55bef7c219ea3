package actions

import (
	"wamcp/domain"
	"wamcp/domain/store/archive"
)

var leaveGroupKind = kind{
	name: "leave_group", label: "leave_group ## action", verb: "LEAVING",
	act: domain.ActLeave, alwaysRisky: true, plan: planLeaveGroup,
}

func planLeaveGroup(p *plan) error {
	if err := p.bindChat(domain.GroupChat); err != nil {
		return err
	}
	if p.to.OwnerLeft {
		return invalid("the owner is no longer in that group").WithHint("Kind delete_chat removes it from the phone.")
	}
	p.record.warnIf(p.to.OwnerIsAdmin, "The owner is an admin of this group, and will stop being one.")
	return p.read(func(r *archive.Reader) error {
		members, err := r.Participants(p.to.ID)
		p.describe("Leave the group, which has %d participants. Coming back takes an invitation. The messages stay", len(members))
		return err
	})
}
