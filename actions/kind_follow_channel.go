package actions

import (
	"regexp"
	"strings"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/text"
)

var followChannelKind = kind{
	name: "follow_channel", label: "follow_channel ## action", verb: "FOLLOWING",
	act: domain.ActFollow, plan: func(p *plan) error { return p.planChannel("Follow the channel %s") },
}

var channelLink = regexp.MustCompile(`(?i)^(?:https?://)?(?:www\.)?whatsapp\.com/channel/(\w+)`)

// planChannel binds the action to a channel that the archive knows, or that a link leads to. line is the preview, and takes its name.
func (p *plan) planChannel(line text.Message) error {
	if link := channelLink.FindStringSubmatch(strings.TrimSpace(p.selector)); link != nil {
		address, err := p.ledger.cfg.Connection.Channel(p.ctx, link[1])
		if err == nil {
			p.selector, err = query(p, func(r *archive.Reader) (string, error) { return string(r.ChatAt(address)), nil })
		}
		if err != nil {
			return err
		}
	}
	err := p.bindChat(domain.ChannelChat)
	p.describe(line, untrustedLine(p.to.Name))
	return err
}
