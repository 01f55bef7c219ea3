package actions

import (
	"cmp"
	"context"
	"slices"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/text"
)

var postStatusKind = kind{
	name: "post_status", label: "post_status ## action", verb: "POSTING TO",
	fields: []string{"text", "verbatim", "file"}, alwaysRisky: true, plan: planPostStatus, stage: (*Ledger).stageStatus,
}

const maxStatus = 700

func planPostStatus(p *plan) error {
	check := requireText
	if p.File != "" {
		check = checkText
	}
	if err := check("text", p.Text, maxStatus); err != nil {
		return err
	}
	if p.selector != "" {
		return invalid("a status goes to no one chat").WithHint("Leave the chat out. The phone's status privacy says who sees it.")
	}
	p.describe("Post to your status, for 24 hours, to everyone that its privacy setting allows")
	return runSteps(p.checkLinked, p.bindStatus, p.noteAudience, p.attachStatusFile, p.setBody)
}

func (p *plan) bindStatus() error {
	return p.bind(archive.Recipient{Chat: domain.Chat{Name: "Status", Kind: domain.StatusChat}, Address: domain.StatusAddress})
}

func (p *plan) attachStatusFile() error {
	if p.File == "" {
		return nil
	}
	if err := p.attachFile(); err != nil {
		return err
	}
	if kind := p.out.File.Type; kind != domain.ImageMessage && kind != domain.VideoMessage {
		return invalid("a status takes a picture or a video").WithHint("Give a JPEG, PNG, WebP or MP4 file.")
	}
	return nil
}

var audienceLines = map[domain.StatusPrivacy]text.Message{
	domain.ContactsExcept: "My contacts except…: %d recipient(s)", domain.OnlyChosen: "Only share with…: %d recipient(s)",
}

// noteAudience records who may see a status, and counts them in the preview. Without a connection that is left to the confirmation.
func (p *plan) noteAudience() error {
	if !p.isOnline() {
		return nil
	}
	audience, err := p.ledger.cfg.Connection.Audience(p.ctx)
	if err != nil {
		return err
	}
	if len(audience.People) == 0 {
		return errNoViewers()
	}
	for _, person := range audience.People {
		p.record.Audience = append(p.record.Audience, person.Phone, person.Hidden)
	}
	p.record.Audience = slices.DeleteFunc(p.record.Audience, func(address domain.Address) bool { return address == "" })
	p.describe(cmp.Or(audienceLines[audience.Privacy], "My contacts: %d recipient(s)"), len(audience.People))
	return nil
}

// stageStatus limits the viewers to those whom the status privacy allows now, and allowed at the preview.
func (l *Ledger) stageStatus(ctx context.Context, r *record, s *staged) error {
	now, err := l.cfg.Connection.Audience(ctx)
	if err != nil {
		return err
	}
	previewed := map[domain.Address]bool{}
	for _, address := range r.Audience {
		previewed[address] = true
	}
	s.viewers = slices.DeleteFunc(now.People, func(person domain.AddressPair) bool {
		return r.Audience != nil && !previewed[person.Phone] && !previewed[person.Hidden]
	})
	if len(s.viewers) == 0 {
		return errNoViewers()
	}
	return nil
}

func errNoViewers() error {
	return domain.Errorf(domain.Forbidden, "the status privacy and the address book leave nobody to see this status").
		WithHint("Nothing was posted. Check the status privacy on the phone, and prepare the status again.")
}
