package actions

import (
	"wamcp/domain"
)

var unfollowChannelKind = kind{name: "unfollow_channel", label: "unfollow_channel ## action", portuguese: "DEIXAR DE SEGUIR", english: "UNFOLLOWING", plan: planUnfollowChannel}

func planUnfollowChannel(p *plan) error {
	if err := p.channel(); err != nil {
		return err
	}
	p.act(domain.ActUnfollow)
	p.say("Deixar de seguir o canal %s", "Stop following the channel %s", inLine(p.to.Name))
	return nil
}
