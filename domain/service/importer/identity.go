package importer

import (
	"maps"
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/dedup"
	"wamcp/domain/phone"
	"wamcp/domain/service/importer/source"
	"wamcp/domain/store/archive"
)

// identifySenders works out who the file's senders are, trying the strongest evidence first.
func (imp *chatImport) identifySenders(r *archive.Reader, o *overlap, newest bool) (names *nameMap, err error) {
	names = newNameMap(r.Labels(imp.destination.Party), imp.file.Senders, newest)
	book := contacts{r.Contacts()}
	var seen evidence
	isStated := imp.Me != "" || len(imp.Senders) > 0
	isUnknown := func(l *archive.Label) bool { return l.ID == 0 || !l.Identified && !imp.destination.Imported }
	if isStated && !imp.destination.Imported || names.find(isUnknown) >= 0 {
		if seen, err = o.gatherEvidence(names); err != nil {
			return nil, err
		}
	}
	names.followRenames(seen.files)
	for sender := range names.senders {
		names.identify(sender, seen.whatsApp.author(sender))
	}
	proven := names.identified()
	if imp.Me != "" {
		if err := names.setOwner(say(imp.voice, MeOption), imp.Me, seen.whatsApp); err != nil {
			return nil, err
		}
	}
	if err := imp.applyStated(book, names, seen.whatsApp, proven); err != nil {
		return nil, err
	}
	if imp.destination.ID != "" && !imp.destination.Imported {
		imp.lookUp(book, names)
	}
	// A file that a contact exported marks that contact as its owner.
	_, isContact := book.savedOther(dedup.Owner, imp.file.Owner)
	if marked := names.named(imp.file.Owner); marked >= 0 && !isContact && names.indexOf(dedup.Owner) < 0 && !names.sender(marked).Identified {
		names.identify(marked, dedup.Owner)
		names.ownerName = imp.file.Owner
	}
	imp.pairSides(names)
	if err := imp.checkPeople(book, names, proven); err != nil {
		return nil, err
	}
	names.hasOwner = names.indexOf(dedup.Owner) >= 0
	imp.result.Senders = make([]Sender, len(imp.file.Senders))
	for i, sender := range imp.file.Senders {
		isMe := names.sender(i).Person == dedup.Owner
		imp.result.Senders[i] = Sender{Name: sender.Name, Messages: sender.Messages, IsMe: isMe, Matched: names.sender(i).Identified && !isMe}
	}
	return names, nil
}

// lookUp identifies senders by the names and numbers that WhatsApp has given.
func (imp *chatImport) lookUp(book contacts, names *nameMap) {
	other := imp.destination.Party
	for sender := range names.senders {
		switch label := names.sender(sender); {
		case label.Identified:
		case imp.destination.Kind == domain.GroupChat:
			names.identify(sender, book.inGroup(imp.destination.Party, label.Name))
		case book.isCalled(other, label.Name) == book.isCalled(dedup.Owner, label.Name):
		case book.isCalled(other, label.Name):
			names.identify(sender, other)
		default:
			names.identify(sender, dedup.Owner)
		}
	}
}

// pairSides identifies one sender of a direct chat on WhatsApp from the other, since the chat has only two.
func (imp *chatImport) pairSides(names *nameMap) {
	if !imp.isIntoDirectChat() {
		return
	}
	unknown := func(l *archive.Label) bool { return !l.Identified }
	other := imp.destination.Party
	if names.indexOf(dedup.Owner) < 0 {
		// The phone names a direct chat as it names the other person.
		names.identify(names.named(imp.file.ChatName), other)
	}
	if names.indexOf(dedup.Owner) >= 0 {
		names.identify(names.find(unknown), other)
	}
	if names.indexOf(other) >= 0 || other == dedup.Owner {
		names.identify(names.find(unknown), dedup.Owner)
	}
}

// applyStated identifies the senders that the request names, and adds them to proven.
func (imp *chatImport) applyStated(book contacts, names *nameMap, whatsApp authorWeights, proven []dedup.Party) error {
	option := say(imp.voice, SendersOption)
	for _, typed := range slices.Sorted(maps.Keys(imp.Senders)) {
		name, err := findSender(option, typed, imp.file.Senders)
		if err != nil {
			return err
		}
		person, err := book.Resolve(imp.Senders[typed])
		if err != nil {
			return err
		}
		sender := names.named(name)
		proven[sender] = person
		switch author := whatsApp.author(sender); {
		case person == dedup.Owner:
			if err := names.setOwner(say(imp.voice, MeOption), name, whatsApp); err != nil {
				return err
			}
		case imp.destination.ID == "" || imp.destination.Imported:
			return refuse("%s can name a contact only in a chat on WhatsApp", option).WithRemedy(GiveInto)
		case imp.isIntoDirectChat() && person != imp.destination.Party:
			return refuse("%s says that %q is %q, who is not in the chat with %q", option, name, imp.Senders[typed], imp.destination.Name).
				WithRemedy(CheckInto)
		case author != dedup.Nobody && author != person, names.indexOf(person) >= 0 && names.indexOf(person) != sender:
			return refuse("%s says that %q is %q, and the messages that the chat already has show otherwise", option, name, imp.Senders[typed]).
				WithRemedy(CheckSender, option)
		default:
			names.sender(sender).Person = person
			names.sender(sender).Identified = true
		}
	}
	return nil
}

func (imp *chatImport) isIntoDirectChat() bool {
	return imp.destination.Kind == domain.DirectChat && !imp.destination.Imported
}

// checkPeople refuses a file in which a name would be taken for somebody other than the person who has it.
// It leaves alone the senders that were proven, by their messages or by the request.
func (imp *chatImport) checkPeople(book contacts, names *nameMap, proven []dedup.Party) error {
	if imp.from != "" {
		return nil // the senders of a received file are never identified
	}
	for sender := range names.senders {
		if label := names.sender(sender); label.Person != proven[sender] {
			if err := imp.checkSender(book, label); err != nil {
				return err
			}
		}
	}
	// The other person may have written nothing, and is then named only by the file's title.
	title := imp.file.ChatName
	isUnproven := !slices.ContainsFunc(proven, func(person dedup.Party) bool { return person != dedup.Nobody })
	if imp.isIntoDirectChat() && isUnproven && names.indexOf(imp.destination.Party) < 0 && title != "" && names.named(title) < 0 {
		if contact, found := book.savedOther(imp.destination.Party, title); found {
			return refuse("the file is named as your chat with %s, and not with %q", contact, imp.destination.Name).WithRemedy(CheckIntoOrRename)
		}
	}
	return nil
}

func (imp *chatImport) checkSender(book contacts, label *archive.Label) error {
	name, other := label.Name, imp.destination.Party
	if label.Person == dedup.Owner {
		if contact, found := book.savedOther(dedup.Owner, name); found {
			return refuse("%q in the file is your contact %s, whose messages would become yours", name, contact).WithRemedy(ClaimOwnName, name+"=me")
		}
		return nil
	}
	if !imp.isIntoDirectChat() || !label.Identified && book.isCalled(dedup.Owner, name) {
		return nil
	}
	contact, found := book.savedOther(other, name)
	if !found && label.Identified {
		contact, found = book.likelierOther(other, name)
	}
	isOwnName := book.isCalled(other, name)
	switch {
	case found, !isOwnName && phone.Digits(name) != "" && imp.destination.Phone != "":
		if !found {
			contact = "another number"
		}
		return refuse("%q in the file seems to be %s, whose messages would pass for those of %q", name, contact, imp.destination.Name).
			WithRemedy(ClaimFormerName, imp.destination.Name, name+"="+string(imp.destination.PersonID), name+"=me")
	case !isOwnName && label.Identified:
		imp.result.warn("%q in the file was taken for %q, since the chat has nobody else. No message or name confirms it.",
			name, imp.destination.Name)
	}
	return nil
}

// checkKind refuses a group's file for a direct chat, and the reverse. It is for a file that shares no message with the chat.
func (imp *chatImport) checkKind() error {
	isTitle := func(sender source.Sender) bool { return strings.EqualFold(sender.Name, imp.file.ChatName) }
	switch chat := imp.destination; {
	case imp.isIntoDirectChat() && imp.file.Group:
		return refuse("the file is of a group, and %q is a direct chat", chat.Name).WithRemedy(CheckInto)
	case chat.Kind == domain.GroupChat && !chat.Imported && !imp.file.Group && slices.ContainsFunc(imp.file.Senders, isTitle):
		return refuse("the file is of a direct chat with %q, and %q is a group", imp.file.ChatName, chat.Name).WithRemedy(CheckInto)
	}
	return nil
}
