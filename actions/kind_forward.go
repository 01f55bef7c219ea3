package actions

import (
	"cmp"
	"errors"
	"io"
	"io/fs"

	"wamcp/domain"
	"wamcp/media"
)

var forwardKind = kind{
	name: "forward", label: "forward ## action", verb: "FORWARDING TO",
	fields: []string{"message_id"}, plan: planForward, forwards: true,
}

func planForward(p *plan) error {
	m, err := p.loadSource(p.MessageID)
	if err != nil {
		return err
	}
	if m.Deleted || m.ViewOnce || m.Missing {
		return invalid("that message was deleted, could be viewed only once, or has not been decrypted").WithHint("Choose another message.")
	}
	if err := p.bindConversation(); err != nil {
		return err
	}
	p.noteOrigin(m.Message)
	p.describe("Forward from %s (%s, %s)", untrustedLine(m.ChatName), untrustedLine(m.Sender), p.formatTime(m.Time))
	p.out.Forwarded = true
	p.out.Text = domain.Plain(m.Text)
	switch {
	case m.Media != nil:
		err = p.forwardFile(m.Message)
	case m.Type == domain.LocationMessage && m.Location != nil && m.Location.HasPoint():
		p.setPlace(*m.Location)
	case m.Type == domain.ContactMessage && len(m.Contacts) > 0:
		p.out.Text = ""
		for _, card := range m.Contacts {
			p.addCard(card)
		}
	case m.Type != domain.TextMessage || m.Text == "":
		err = errNotForwardable(m.Type)
	}
	p.showText(p.out.Text)
	return err
}

func errNotForwardable(kind domain.MessageType) error {
	return invalid("that message, of type %s, cannot be forwarded", kind).WithHint("Send what it says as a text.")
}

// forwardFile sends a file in the form in which it came. It is uploaded again, since WhatsApp's copy may have expired.
func (p *plan) forwardFile(m domain.Message) error {
	facts := domain.Media{Mime: cmp.Or(m.Media.Mime, "application/octet-stream"), Seconds: m.Media.Seconds, Voice: m.Media.Voice}
	file := &media.Outgoing{OutgoingFile: domain.OutgoingFile{Type: m.Type, Media: facts}}
	name := cmp.Or(baseName(m.Media.Name), p.translate("file ## name"))
	switch m.Type {
	case domain.ImageMessage, domain.VideoMessage:
	case domain.DocumentMessage:
		file.Name = name
	case domain.AudioMessage, domain.StickerMessage:
		p.out.Text = ""
	default:
		return errNotForwardable(m.Type)
	}
	path, err := p.freeze(func(w io.Writer) error {
		_, err := p.copyMedia(w, m)
		return err
	})
	if err != nil {
		return err
	}
	err = file.Finish(p.ctx, path)
	if _, isStorage := errors.AsType[*fs.PathError](err); isStorage {
		return err
	}
	p.record.warnIf(err != nil,
		"The file could not be decoded here, so it goes as it came, with any tags that it has and no thumbnail or waveform.")
	return p.setFile(path, file, name)
}
