package actions

import (
	"wamcp/domain"
	"wamcp/domain/store/archive"
)

var markReadKind = kind{
	name: "mark_read", label: "mark_read ## action", verb: "MARKING AS READ",
	act: domain.ActMarkRead, plan: planMarkRead,
}

// maxReceipts is how many of the newest unread messages get a read receipt.
const maxReceipts = 500

func planMarkRead(p *plan) error {
	if err := p.bindConversation(); err != nil {
		return err
	}
	unseen, err := query(p, func(r *archive.Reader) ([]domain.Target, error) { return r.UnreadTargets(p.to.ID, maxReceipts) })
	if err != nil {
		return err
	}
	if len(unseen) == 0 {
		return invalid("that chat has no message to mark as read").WithRemedy(ListUnread)
	}
	p.out.Targets = unseen
	p.out.Until = unseen[0].Time
	p.describe("Mark %d message(s) as read, up to %s. Their senders may see that you read them", len(unseen), p.formatTime(p.out.Until))

	// What was read elsewhere may have asked for this, to hide messages that nobody has seen.
	others, own, err := p.readsSoFar()
	p.record.markRiskyIf(others != nil && !own, "The assistant read another chat, and not this one's messages.")
	return err
}
