package importer

import (
	"slices"

	"wamcp/domain/dedup"
	"wamcp/domain/service/importer/chatfile"
	"wamcp/domain/store/archive"
)

// cast says who is behind each name: those of the file, and those of the chat's earlier files.
type cast struct {
	labels []archive.Label
	// senders has the index in labels of each of the file's senders, and byID that of each stored label.
	senders []int
	byID    map[int64]int
	// strangers counts the new people, who are numbered downwards from -1.
	strangers dedup.Party
	// ownerName is the owner's name in the file, if this import is what told it.
	ownerName string
	hasOwner  bool
}

func newCast(stored []archive.Label, senders []chatfile.Sender, newest bool) *cast {
	c := &cast{labels: stored, byID: map[int64]int{}}
	byName := map[string]int{}
	for i, label := range stored {
		byName[label.Name], c.byID[label.ID] = i, i
	}
	for _, sender := range senders {
		i, known := byName[sender.Name]
		if !known {
			i, c.labels = len(c.labels), append(c.labels, archive.Label{Name: sender.Name, Person: c.stranger(), Current: newest})
		}
		c.senders = append(c.senders, i)
	}
	return c
}

func (c *cast) stranger() dedup.Party {
	c.strangers++
	return -c.strangers
}

func (c *cast) sender(index int) *archive.Label { return &c.labels[c.senders[index]] }

// find returns the index of the first of the file's senders for whom is holds, or -1.
func (c *cast) find(is func(*archive.Label) bool) int {
	return slices.IndexFunc(c.senders, func(i int) bool { return is(&c.labels[i]) })
}

func (c *cast) named(name string) int {
	return c.find(func(l *archive.Label) bool { return l.Name == name })
}

func (c *cast) playing(person dedup.Party) int {
	return c.find(func(l *archive.Label) bool { return l.Person == person })
}

// recast gives all the names of one person to another.
func (c *cast) recast(from, to dedup.Party, identified bool) {
	for i := range c.labels {
		if l := &c.labels[i]; l.Person == from {
			l.Person, l.Identified = to, identified
		}
	}
}

// identify says who a sender is, unless that is known or somebody else in the file is that person.
func (c *cast) identify(sender int, person dedup.Party) {
	if sender >= 0 && person != dedup.Nobody && !c.sender(sender).Identified && c.playing(person) < 0 {
		c.recast(c.sender(sender).Person, person, true)
	}
}

// attributeEntry fills in the sender of an entry, whose Label counts the file's senders from 1.
func (c *cast) attributeEntry(t *dedup.Fingerprint) {
	if t.Label != 0 {
		c.attribute(t, c.sender(int(t.Label-1)))
	}
}

func (c *cast) attributeStored(t *dedup.Fingerprint) {
	if i, labelled := c.byID[t.Label]; labelled {
		c.attribute(t, &c.labels[i])
	}
}

func (c *cast) attribute(t *dedup.Fingerprint, l *archive.Label) {
	switch t.Sender = l.Person; {
	case l.Identified:
		t.Doubt = dedup.Identified
	case c.hasOwner:
		t.Doubt = dedup.AnybodyButOwner
	default:
		t.Doubt = dedup.Anybody
	}
}

// recognise works out who the file's senders are, from the surest evidence down.
func (j *job) recognise(r *archive.Reader, o *overlap, newest bool) (*cast, error) {
	c := newCast(r.Labels(j.destination.Party), j.file.Senders, newest)
	book := contacts{r.Contacts()}
	var heard testimony
	if (j.Me != "" || len(j.Senders) > 0) && !j.destination.Imported || c.find(func(l *archive.Label) bool { return l.ID == 0 || !l.Identified && !j.destination.Imported }) >= 0 {
		var err error
		if heard, err = o.hear(c); err != nil {
			return nil, err
		}
	}
	c.followRenames(heard.files)
	for sender := range c.senders {
		c.identify(sender, heard.whatsApp.winner(sender))
	}
	proven := c.identified()
	if j.Me != "" {
		if err := c.crown(j.Me, heard.whatsApp); err != nil {
			return nil, err
		}
	}
	if err := j.applyStated(book, c, heard.whatsApp, proven); err != nil {
		return nil, err
	}
	if j.destination.ID != "" && !j.destination.Imported {
		j.lookUp(book, c)
	}
	// A file that a contact exported marks that contact as its owner.
	_, isContact := book.savedOther(dedup.Owner, j.file.Owner)
	if marked := c.named(j.file.Owner); marked >= 0 && !isContact && c.playing(dedup.Owner) < 0 && !c.sender(marked).Identified {
		c.identify(marked, dedup.Owner)
		c.ownerName = j.file.Owner
	}
	j.pairSides(c)
	if err := j.checkPeople(book, c, proven); err != nil {
		return nil, err
	}
	c.hasOwner = c.playing(dedup.Owner) >= 0
	j.result.describeSenders(j.file.Senders, c)
	return c, nil
}

// followRenames recognises new names by the messages that earlier files had under other names.
func (c *cast) followRenames(files ballots) {
	for sender := range c.senders {
		label, person := c.sender(sender), files.winner(sender)
		if label.ID != 0 || person == dedup.Nobody || c.playing(person) >= 0 {
			continue
		}
		if i := slices.IndexFunc(c.labels, func(l archive.Label) bool { return l.Person == person }); i >= 0 {
			label.Person, label.Identified = person, c.labels[i].Identified
		}
	}
}

// crown makes a sender the owner, in place of whoever was taken for that before.
func (c *cast) crown(name string, whatsApp ballots) error {
	me := c.named(name)
	for sender := range c.senders {
		if person := whatsApp.winner(sender); person != dedup.Nobody && (sender == me) != (person == dedup.Owner) {
			return refuse("--me says that you are %q, and the messages that the chat already has show otherwise", name).
				WithHint("Check --me, or leave it out. Nothing was changed.")
		}
	}
	if label := c.sender(me); label.Person != dedup.Owner {
		// The owner's former name stands if it is only absent from this file.
		if label.Person > dedup.Nobody || c.playing(dedup.Owner) >= 0 {
			c.recast(dedup.Owner, c.stranger(), false)
		}
		c.recast(label.Person, dedup.Owner, true)
	}
	c.ownerName = name
	return nil
}
