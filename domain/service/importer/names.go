package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/dedup"
	"wamcp/domain/phone"
	"wamcp/domain/service/importer/source"
	"wamcp/domain/store/archive"
	"wamcp/domain/text"
)

// nameMap maps names to people: the names in this file, and those in the chat's earlier files.
type nameMap struct {
	labels []archive.Label
	// senders has the index in labels of each of the file's senders, and byID that of each stored label.
	senders []int
	byID    map[int64]int
	// newPeople counts the new people, who are numbered downwards from -1.
	newPeople dedup.Party
	// ownerName is the owner's name in the file, if this import established it.
	ownerName string
	hasOwner  bool
}

func newNameMap(stored []archive.Label, senders []source.Sender, newest bool) *nameMap {
	names := &nameMap{labels: stored, byID: map[int64]int{}}
	byName := map[string]int{}
	for i, label := range stored {
		byName[label.Name] = i
		names.byID[label.ID] = i
	}
	for _, sender := range senders {
		i, known := byName[sender.Name]
		if !known {
			i = len(names.labels)
			names.labels = append(names.labels, archive.Label{Name: sender.Name, Person: names.newPerson(), Current: newest})
		}
		names.senders = append(names.senders, i)
	}
	names.followRecuts(len(stored))
	return names
}

// followRecuts gives a new name the person of a stored one that is the same name cut at another colon, if only these two fit each other.
func (names *nameMap) followRecuts(stored int) {
	byHead := map[string][]int{}
	for i, label := range names.labels {
		head := source.Head(label.Name)
		byHead[head] = append(byHead[head], i)
	}
	for head, pair := range byHead {
		if len(pair) != 2 || pair[0] >= stored || pair[1] < stored || slices.Contains(names.senders, pair[0]) {
			continue
		}
		if former, label := names.labels[pair[0]], &names.labels[pair[1]]; former.Name == head || label.Name == head {
			label.Person, label.Identified, label.Current = former.Person, former.Identified, true
		}
	}
}

func (names *nameMap) newPerson() dedup.Party {
	names.newPeople++
	return -names.newPeople
}

func (names *nameMap) sender(index int) *archive.Label { return &names.labels[names.senders[index]] }

// find returns the index of the first of the file's senders whose label satisfies is, or -1.
func (names *nameMap) find(is func(*archive.Label) bool) int {
	return slices.IndexFunc(names.senders, func(i int) bool { return is(&names.labels[i]) })
}

func (names *nameMap) named(name string) int {
	return names.find(func(l *archive.Label) bool { return l.Name == name })
}

// indexOf returns the index of the file's sender who is person, or -1.
func (names *nameMap) indexOf(person dedup.Party) int {
	return names.find(func(l *archive.Label) bool { return l.Person == person })
}

// reassign gives all the names of one person to another.
func (names *nameMap) reassign(from, to dedup.Party, identified bool) {
	for i := range names.labels {
		if l := &names.labels[i]; l.Person == from {
			l.Person, l.Identified = to, identified
		}
	}
}

// identify says who a sender is, unless that is known or somebody else in the file is that person.
func (names *nameMap) identify(sender int, person dedup.Party) {
	if sender >= 0 && person != dedup.Nobody && !names.sender(sender).Identified && names.indexOf(person) < 0 {
		names.reassign(names.sender(sender).Person, person, true)
	}
}

func (names *nameMap) attributeStored(fp *dedup.Fingerprint) {
	if i, labelled := names.byID[fp.Label]; labelled {
		names.attribute(fp, &names.labels[i])
	}
}

func (names *nameMap) attribute(fp *dedup.Fingerprint, l *archive.Label) {
	fp.Sender = l.Person
	switch {
	case l.Identified:
		fp.Doubt = dedup.Identified
	case names.hasOwner:
		fp.Doubt = dedup.AnybodyButOwner
	default:
		fp.Doubt = dedup.Anybody
	}
}

// followRenames recognises new names by the messages that earlier files had under other names.
func (names *nameMap) followRenames(files authorWeights) {
	for sender := range names.senders {
		label, person := names.sender(sender), files.author(sender)
		if label.ID != 0 || person == dedup.Nobody || names.indexOf(person) >= 0 {
			continue
		}
		if i := slices.IndexFunc(names.labels, func(l archive.Label) bool { return l.Person == person }); i >= 0 {
			label.Person, label.Identified = person, names.labels[i].Identified
		}
	}
}

// setOwner makes a sender the owner, in place of whoever was taken for that before.
func (names *nameMap) setOwner(option, name string, whatsApp authorWeights) error {
	me := names.named(name)
	for sender := range names.senders {
		if person := whatsApp.author(sender); person != dedup.Nobody && (sender == me) != (person == dedup.Owner) {
			return refuse("%s says that you are %q, and the messages that the chat already has show otherwise", option, name).
				WithRemedy(CheckSender, option)
		}
	}
	if label := names.sender(me); label.Person != dedup.Owner {
		// A former name of the owner's stays the owner's if it is merely absent from this file.
		if label.Person > dedup.Nobody || names.indexOf(dedup.Owner) >= 0 {
			names.reassign(dedup.Owner, names.newPerson(), false)
		}
		names.reassign(label.Person, dedup.Owner, true)
	}
	names.ownerName = name
	return nil
}

// identified lists the person known so far for each of the file's senders, or Nobody.
func (names *nameMap) identified() []dedup.Party {
	people := make([]dedup.Party, len(names.senders))
	for sender := range names.senders {
		if label := names.sender(sender); label.Identified {
			people[sender] = label.Person
		}
	}
	return people
}

// findSender returns the file's spelling of a name or number that a person gave for an option. "" stays "".
func findSender(option, typed string, senders []source.Sender) (string, error) {
	if typed == "" || slices.ContainsFunc(senders, func(s source.Sender) bool { return s.Name == typed }) {
		return typed, nil
	}
	bare := func(name string) string { return cmp.Or(phone.Digits(name), text.Fold(strings.TrimPrefix(name, "~"))) }
	matches := slices.DeleteFunc(slices.Clone(senders), func(s source.Sender) bool {
		return bare(s.Name) != bare(typed) && !phone.Same("+"+bare(s.Name), "+"+bare(typed))
	})
	if len(matches) == 0 {
		matches = slices.DeleteFunc(slices.Clone(senders), func(s source.Sender) bool { return source.Head(s.Name) != typed })
	}
	switch len(matches) {
	case 0:
		return "", refuse("%s %q names nobody in the file, whose senders are: %s", option, typed, listSenders(senders)).
			WithRemedy(SpellSender, option)
	case 1:
		return matches[0].Name, nil
	}
	return "", domain.Errorf(domain.Ambiguous, "%s %q may be any of: %s", option, typed, listSenders(matches)).
		WithHint("Give the name exactly as the file has it.")
}

// listSenders names those who wrote most.
func listSenders(senders []source.Sender) string {
	const most = 30
	sorted := slices.SortedStableFunc(slices.Values(senders), func(a, b source.Sender) int { return b.Messages - a.Messages })
	var names []string
	for _, sender := range sorted[:min(len(sorted), most)] {
		names = append(names, fmt.Sprintf("%q", sender.Name))
	}
	if len(senders) > most {
		names = append(names, fmt.Sprintf("and %d more", len(senders)-most))
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}
