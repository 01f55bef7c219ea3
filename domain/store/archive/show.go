package archive

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"wamcp/domain"
)

const excerptLength = 120

func (r *Reader) nameAt(address domain.Address) string {
	id := r.partyAt(address)
	// A sender can mention or quote any number, which must not look it up in the address book past read_allow.
	if id == nobody || !r.isVisible(id) {
		return cmp.Or(address.Phone(), r.view.Words.Somebody())
	}
	return r.senderName(r.party(id))
}

func (r *Reader) isVisible(person int64) bool {
	return r.allow == nil || r.exists(`SELECT 1 FROM parties WHERE id = ? AND `+r.visible(), r.party(person).id)
}

func (r *Reader) showChat(p *party) domain.Chat {
	return domain.Chat{ID: domain.ChatID("c_" + p.public), Name: r.nameOf(p).marked, Kind: p.kind, Phone: p.phone, Imported: p.origin == importedChat}
}

func (r *Reader) showPerson(p *party) domain.Person {
	if p.personID == "" && p.id != nobody {
		p.personID = domain.PersonID("p_" + p.public)
	}
	name := r.nameOf(p)
	return domain.Person{ID: p.personID, Name: r.senderName(p), PlainName: name.plain, NameSource: name.source, Phone: p.phone, IsMe: p.id == owner}
}

// ShowText writes the mentions in a stored text as names.
func (r *Reader) ShowText(stored string) string {
	return domain.ReplaceMentions(stored, func(a domain.Address) string { return "@" + r.nameAt(a) })
}

// show converts a stored message to the form of results and exports.
func (r *Reader) show(m *row) domain.Message {
	shown, transcript := r.showWithoutPapers(m)
	r.addPapers(&shown, m, transcript)
	return shown
}

// showWithoutPapers also returns the whole transcript.
func (r *Reader) showWithoutPapers(m *row) (shown domain.Message, transcript string) {
	e := r.extraOf(m)
	sender := r.showSender(m)
	shown = domain.Message{
		ID: messageID(m.ref), Time: r.time(secondOf(m.key)), Sender: sender.Name, SenderID: sender.ID, FromMe: sender.IsMe,
		Type: domain.MessageTypes[m.kind], Text: r.ShowText(m.text), Details: e.Details,
		Edited: m.flags.has(flagEdited), Deleted: m.flags.has(flagDeleted), Imported: m.flags.has(flagImported), Missing: m.flags.has(flagMissing),
	}
	if m.sender == nobody && r.party(m.chat).kind == domain.ChannelChat {
		shown.Sender = r.senderName(r.party(m.chat))
	}
	transcript = r.addTranscript(&shown, m.key)
	r.addMarks(&shown, m)
	if e.Notice != nil {
		shown.Text = r.view.Words.Notice(*e.Notice, r.nameAt)
	}
	if e.Event != nil {
		e.Event.Start, e.Event.End = e.Event.Start.In(r.view.Zone), e.Event.End.In(r.view.Zone)
	}
	if e.Reply != nil {
		shown.ReplyTo, shown.Quote = r.quote(m, e.Reply)
	}
	if !m.flags.has(flagChanged) {
		return shown, transcript
	}
	changes := r.changesTo(m)
	shown.Attempts = r.attempts(m, changes)
	if !shown.Deleted {
		shown.Reactions = r.reactions(changes)
		r.countVotes(e.Poll, changes)
		r.addAnswers(e.Event, changes)
		endCall(e.Call, changes)
	}
	return shown, transcript
}

// showAcross also names the chat, for results that span several.
func (r *Reader) showAcross(m *row) domain.Message {
	shown := r.show(m)
	shown.SetChat(r.showChat(r.party(m.chat)))
	return shown
}

func (r *Reader) repliedTo(m *row, reply *domain.Reply) (row, bool) {
	if target, ok := r.streaming.find(r.partyAt(reply.Sender), reply.ID); ok {
		return target, true
	}
	if target, ok := r.find(m.chat, r.partyAt(reply.Sender), reply.ID); ok {
		return target, true
	}
	return r.find(m.chat, nobody, reply.ID)
}

// quote prefers the stored original to the excerpt that came with the reply.
func (r *Reader) quote(m *row, reply *domain.Reply) (domain.MessageID, *domain.Quote) {
	target, stored := r.repliedTo(m, reply)
	if !stored {
		quote := &domain.Quote{Text: r.cut(r.ShowText(reply.Text), excerptLength), Unverified: true}
		if reply.Sender != "" {
			quote.Sender = r.nameAt(reply.Sender)
		}
		return "", quote
	}
	excerpt := r.cut(r.ShowText(target.text), excerptLength)
	switch {
	case excerpt != "":
	case target.flags.has(flagDeleted):
		excerpt = r.view.Words.Deleted()
	default:
		excerpt = "[" + string(domain.MessageTypes[target.kind]) + "]"
	}
	return messageID(target.ref), &domain.Quote{Sender: r.showSender(&target).Name, Text: excerpt, Unverified: target.isFromBundle()}
}

// latest returns each person's last change of a kind, oldest first.
func (r *Reader) latest(changes []change, kind domain.ChangeKind) []change {
	byActor := map[int64]change{}
	for _, c := range changes {
		if c.kind == kind {
			c.actor = r.party(c.actor).id
			byActor[c.actor] = c
		}
	}
	return slices.SortedFunc(maps.Values(byActor), func(a, b change) int {
		return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.actor, b.actor))
	})
}

func (r *Reader) reactions(changes []change) (all []domain.Reaction) {
	for _, c := range r.latest(changes, domain.ChangeReaction) {
		person := r.showPerson(r.party(c.actor))
		if c.value != "" {
			all = append(all, domain.Reaction{Emoji: c.value, Sender: person.Name, SenderID: person.ID})
		}
	}
	return all
}

func (r *Reader) countVotes(poll *domain.Poll, changes []change) {
	if poll == nil {
		return
	}
	votes := r.latest(changes, domain.ChangeVote)
	known := map[string]bool{"": true}
	for i := range poll.Options {
		option := &poll.Options[i]
		hash := domain.OptionHash(option.Name)
		known[hash] = true
		for _, vote := range votes {
			if strings.Contains(vote.value, hash) {
				person := r.showPerson(r.party(vote.actor))
				option.Voters = append(option.Voters, domain.Voter{Name: person.Name, ContactID: person.ID})
			}
		}
		option.Votes = max(option.Votes, len(option.Voters)) // an imported total may already count these voters
	}
	for _, vote := range votes {
		if slices.ContainsFunc(strings.Split(vote.value, ","), func(hash string) bool { return !known[hash] }) {
			poll.UnreadableVotes++
		}
	}
}

func (r *Reader) addAnswers(event *domain.Event, changes []change) {
	if event == nil {
		return
	}
	for _, c := range r.latest(changes, domain.ChangeEventAnswer) {
		switch attendance, guests, _ := strings.Cut(c.value, " "); attendance {
		case "":
		case domain.UnreadableVote:
			event.UnreadableAnswers++
		default:
			person := r.showPerson(r.party(c.actor))
			answer := domain.EventAnswer{Name: person.Name, ContactID: person.ID, Answer: domain.Attendance(attendance)}
			answer.Guests, _ = strconv.Atoi(guests) // the adapter wrote a number
			event.Answers = append(event.Answers, answer)
		}
	}
}

// endCall adds a call's outcome, which arrives after it rang.
func endCall(call *domain.Call, changes []change) {
	for _, c := range changes {
		if call != nil && c.kind == domain.ChangeCallEnded {
			seconds, _ := strconv.Atoi(c.value) // none for a missed call
			call.Seconds = max(call.Seconds, seconds)
			call.Missed = call.Seconds == 0 && (call.Missed || c.value == domain.MissedCall)
		}
	}
}
