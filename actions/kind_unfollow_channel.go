package actions

import "wamcp/domain"

var unfollowChannelKind = kind{
	name: "unfollow_channel", label: "unfollow_channel ## action", verb: "UNFOLLOWING",
	act: domain.ActUnfollow, plan: planUnfollowChannel,
}

func planUnfollowChannel(p *plan) error {
	if err := p.bindChannel(); err != nil {
		return err
	}
	p.describe("Stop following the channel %s", untrustedLine(p.to.Name))
	return nil
}
