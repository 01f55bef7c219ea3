package importer

import (
	"maps"
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/dedup"
	"wamcp/domain/phone"
	"wamcp/domain/service/importer/chatfile"
	"wamcp/domain/store/archive"
)

// applyStated gives the senders that the request names to the people whom it says they are, and adds them to proven.
func (j *job) applyStated(book contacts, c *cast, whatsApp ballots, proven []dedup.Party) error {
	for _, typed := range slices.Sorted(maps.Keys(j.Senders)) {
		name, err := findSender("--sender", typed, j.file.Senders)
		if err != nil {
			return err
		}
		person, err := book.Resolve(j.Senders[typed])
		if err != nil {
			return err
		}
		sender := c.named(name)
		proven[sender] = person
		switch winner := whatsApp.winner(sender); {
		case person == dedup.Owner:
			if err := c.crown(name, whatsApp); err != nil {
				return err
			}
		case j.destination.ID == "" || j.destination.Imported:
			return refuse("--sender can name a contact only in a chat on WhatsApp").WithHint("Give --into as well. Nothing was changed.")
		case j.isIntoDirectChat() && person != j.destination.Party:
			return refuse("--sender says that %q is %q, who is not in the chat with %q", name, j.Senders[typed], j.destination.Name).WithHint(intoHint)
		case winner != dedup.Nobody && winner != person, c.playing(person) >= 0 && c.playing(person) != sender:
			return refuse("--sender says that %q is %q, and the messages that the chat already has show otherwise", name, j.Senders[typed]).
				WithHint("Check --sender, or leave it out. Nothing was changed.")
		default:
			c.sender(sender).Person = person
			c.sender(sender).Identified = true
		}
	}
	return nil
}

func (j *job) isIntoDirectChat() bool {
	return j.destination.Kind == domain.DirectChat && !j.destination.Imported
}

// identified has, for each of the file's senders, who that is known to be so far, or Nobody.
func (c *cast) identified() []dedup.Party {
	people := make([]dedup.Party, len(c.senders))
	for sender := range c.senders {
		if label := c.sender(sender); label.Identified {
			people[sender] = label.Person
		}
	}
	return people
}

// checkPeople refuses a file in which a name would be taken for somebody other than the person who has it.
// It leaves alone the senders that were proven, by their messages or by the request.
func (j *job) checkPeople(book contacts, c *cast, proven []dedup.Party) error {
	if j.from != "" {
		return nil // nobody in it is taken for anybody
	}
	for sender := range c.senders {
		if label := c.sender(sender); label.Person != proven[sender] {
			if err := j.checkSender(book, label); err != nil {
				return err
			}
		}
	}
	// The other person may have written nothing, and is then named only by the file's title.
	title := j.file.ChatName
	isUnproven := !slices.ContainsFunc(proven, func(person dedup.Party) bool { return person != dedup.Nobody })
	if j.isIntoDirectChat() && isUnproven && c.playing(j.destination.Party) < 0 && title != "" && c.named(title) < 0 {
		if contact, found := book.savedOther(j.destination.Party, title); found {
			return refuse("the file is named as your chat with %s, and not with %q", describe(contact), j.destination.Name).
				WithHint("Check --into. If the file is of this chat, rename it. Nothing was changed.")
		}
	}
	return nil
}

func (j *job) checkSender(book contacts, label *archive.Label) error {
	name, other := label.Name, j.destination.Party
	if label.Person == dedup.Owner {
		if contact, found := book.savedOther(dedup.Owner, name); found {
			return refuse("%q in the file is your contact %s, whose messages would become yours", name, describe(contact)).
				WithHint("Check --me and --into, and that the file came from your own phone. If that name is yours, give --sender %q. Nothing was changed.", name+"=me")
		}
		return nil
	}
	if !j.isIntoDirectChat() || !label.Identified && book.isCalled(dedup.Owner, name) {
		return nil
	}
	contact, found := book.savedOther(other, name)
	if !found && label.Identified {
		contact, found = book.likelierOther(other, name)
	}
	switch isOwnName := book.isCalled(other, name); {
	case found:
		return j.errOtherPerson(name, describe(contact))
	case isOwnName:
	case phone.Digits(name) != "" && j.destination.Phone != "":
		return j.errOtherPerson(name, "another number")
	case label.Identified:
		j.result.warn("%q in the file was taken for %q, since the chat has nobody else. No message or name confirms it.", name, j.destination.Name)
	}
	return nil
}

func (j *job) errOtherPerson(name, who string) error {
	return refuse("%q in the file seems to be %s, whose messages would pass for those of %q", name, who, j.destination.Name).
		WithHint("Check --into, or leave it out. If %q went by that name or number when the file was exported, give --sender %q; if you did, --sender %q. Nothing was changed.",
			j.destination.Name, name+"="+string(j.destination.PersonID), name+"=me")
}

func describe(person domain.Person) string {
	if person.Phone == "" || person.Phone == person.Name {
		return person.Name
	}
	return person.Name + " (" + person.Phone + ")"
}

// checkKind refuses a file that is not of the kind of the chat that was asked for. It is for one that shares no message with it.
func (j *job) checkKind() error {
	isTitle := func(sender chatfile.Sender) bool { return strings.EqualFold(sender.Name, j.file.ChatName) }
	switch chat := j.destination; {
	case j.isIntoDirectChat() && j.file.Group:
		return refuse("the file is of a group, and %q is a direct chat", chat.Name).WithHint(intoHint)
	case chat.Kind == domain.GroupChat && !chat.Imported && !j.file.Group && slices.ContainsFunc(j.file.Senders, isTitle):
		return refuse("the file is of a direct chat with %q, and %q is a group", j.file.ChatName, chat.Name).WithHint(intoHint)
	}
	return nil
}
