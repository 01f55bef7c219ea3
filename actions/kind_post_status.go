package actions

import (
	"wamcp/domain"
	"wamcp/domain/store/archive"
)

var postStatusKind = kind{name: "post_status", label: "post_status ## action", fields: "text verbatim file", portuguese: "PUBLICAR NO", english: "POSTING TO", grave: true, plan: planPostStatus}

const maxStatus = 700

func planPostStatus(p *plan) error {
	check := requireText
	if p.File != "" {
		check = checkText
	}
	if err := check("text", p.Text, maxStatus); err != nil {
		return err
	}
	if p.To != "" {
		return invalid("a status goes to no one chat").WithHint("Leave the chat out. The phone's status privacy says who sees it.")
	}
	p.say("Publicar no seu status, por 24 horas, para todos que a privacidade do status permite",
		"Post to your status, for 24 hours, to everyone that its privacy setting allows")
	return steps(p.checkLinked, func() error {
		return p.bind(archive.Recipient{Chat: domain.Chat{Name: "Status", Kind: domain.StatusChat}, Address: domain.StatusAddress})
	}, p.audience, p.statusFile, p.body)
}

func (p *plan) statusFile() error {
	if p.File == "" {
		return nil
	}
	if err := p.attach(); err != nil {
		return err
	}
	if kind := p.out.File.Type; kind != domain.ImageMessage && kind != domain.VideoMessage {
		return invalid("a status takes a picture or a video").WithHint("Give a JPEG, PNG, WebP or MP4 file.")
	}
	return nil
}
