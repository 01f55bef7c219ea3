package actions

import "wamcp/domain"

var unfollowChannelKind = kind{
	name: "unfollow_channel", label: "unfollow_channel ## action", verb: "UNFOLLOWING",
	act: domain.ActUnfollow, plan: planUnfollowChannel,
}

func planUnfollowChannel(p *plan) error {
	if err := p.channel(); err != nil {
		return err
	}
	p.say("Stop following the channel %s", inLine(p.to.Name))
	return nil
}
