package actions

import "wamcp/domain"

var unfollowChannelKind = kind{
	name: "unfollow_channel", label: "unfollow_channel ## action", verb: "UNFOLLOWING",
	act: domain.ActUnfollow, plan: func(p *plan) error { return p.planChannel("Stop following the channel %s") },
}
