package actions

import (
	"regexp"
	"strings"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

var followChannelKind = kind{
	name: "follow_channel", label: "follow_channel ## action", verb: "FOLLOWING",
	act: domain.ActFollow, plan: planFollowChannel,
}

func planFollowChannel(p *plan) error {
	if err := p.bindChannel(); err != nil {
		return err
	}
	p.describe("Follow the channel %s", untrustedLine(p.to.Name))
	return nil
}

var channelLink = regexp.MustCompile(`(?i)^(?:https?://)?(?:www\.)?whatsapp\.com/channel/(\w+)`)

// bindChannel binds the action to a channel that the archive knows, or that a link leads to.
func (p *plan) bindChannel() error {
	if link := channelLink.FindStringSubmatch(strings.TrimSpace(p.selector)); link != nil {
		address, err := p.ledger.cfg.Connection.Channel(p.ctx, link[1])
		if err == nil {
			err = p.read(func(r *archive.Reader) error {
				p.selector = string(r.ChatAt(address))
				return nil
			})
		}
		if err != nil {
			return err
		}
	}
	return p.bindChat(domain.ChannelChat)
}
