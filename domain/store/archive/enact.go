package archive

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"wamcp/domain"
)

// enact does in the archive what WhatsApp has taken from this device, and will not echo.
func (w *writer) enact(out *domain.Outgoing, at time.Time) {
	me := w.preferredAddress(owner)
	switch kind := out.Act.Change(); {
	case out.Act == "":
		message := ownCopy(out, at)
		w.store(&message, afterOthers)
		w.answerInbox(out, at)
	case kind != 0:
		target := domain.Key{Chat: out.To, Sender: out.Targets[0].Sender, ID: out.Targets[0].ID}
		w.change(domain.Change{Target: target, Kind: kind, Actor: me, At: at, Value: changeValue(out)})
	case out.Act == domain.ActMarkRead:
		w.updateChat(domain.ChatUpdate{Chat: out.To, At: at, Unread: &domain.Unread{At: out.Until}})
	case out.Act == domain.ActClearChat, out.Act == domain.ActDeleteChat:
		w.noteClearing(out, at)
	case out.Act == domain.ActLeave:
		w.updateChat(domain.ChatUpdate{Chat: out.To, At: at, Members: []domain.Member{{Person: me, Left: true}}})
	}
}

func ownCopy(out *domain.Outgoing, at time.Time) domain.Incoming {
	message := domain.Incoming{
		Key: domain.Key{Chat: out.To, ID: out.ID}, FromMe: true, Time: at, Type: out.Type(), Text: out.Text, Reply: out.Reply, Automatic: out.Automatic,
		Details: domain.Details{Disappearing: out.Timer > 0, Forwarded: out.Forwarded, Location: out.Location, Contacts: out.Contacts, Poll: out.Poll},
	}
	if out.Timer > 0 {
		message.Ends = at.Add(time.Duration(out.Timer) * time.Second)
	}
	if file := out.File; file != nil {
		message.Details.Media = &file.Media
		message.File = &domain.File{SHA256: file.SHA256}
		if file.Upload != nil {
			message.File.Ticket = file.Upload.Ticket
		}
	}
	return message
}

func changeValue(out *domain.Outgoing) string {
	if out.Act != domain.ActVote {
		return out.Text
	}
	var hashes []string
	for _, choice := range out.Choices {
		hashes = append(hashes, optionHash(choice))
	}
	return strings.Join(hashes, ",")
}

// Verify reports whether WhatsApp took out and the archive shows it as it was previewed.
// It gives the message made or changed, if there is one, and how far out has got.
func (r *Reader) Verify(out *domain.Outgoing) (own OwnMessage, verified bool) {
	chat := r.partyAt(out.To)
	if out.Act == "" {
		own, found := r.ownMessage(out.To, out.ID)
		m, _ := r.find(chat, owner, out.ID)
		want := ownCopy(out, time.Time{})
		stored := r.extraOf(&m)
		same := own.Text == want.Text && m.is(want.Type) && reflect.DeepEqual(stored.Details, want.Details) && (stored.Reply == nil) == (want.Reply == nil)
		return own, found && (own.Deleted || same)
	}
	if !r.exists(`SELECT taken FROM outbox WHERE wa_id = ?`, out.ID) {
		return own, false
	}
	own.Delivery = deliveryOf(r.changesTo(&row{chat: chat, sender: owner, waID: out.ID}))
	kind := out.Act.Change()
	if kind == 0 {
		return own, true
	}
	m, found := r.find(chat, r.partyAt(out.Targets[0].Sender), out.Targets[0].ID)
	own.ID = messageID(m.ref)
	own.Deleted = m.flags.has(flagDeleted)
	recorded := slices.ContainsFunc(r.changesTo(&m), func(c change) bool {
		return c.kind == kind && r.party(c.actor).id == owner && c.value == changeValue(out)
	})
	return own, found && (own.Deleted || recorded && kind != domain.ChangeRevoke)
}
