package importer

import "wamcp/domain/dedup"

// testimony is what the overlap shows of who the file's senders are: for each, by index,
// the weight of the words that the archive has under each person.
type testimony struct {
	// whatsApp counts messages from WhatsApp, and files those of earlier imports.
	whatsApp, files ballots
}

type ballots map[int]map[dedup.Party]int

// hear counts the words that occur once in their minute, on both sides.
func (o *overlap) hear(people *cast) (testimony, error) {
	heard := testimony{whatsApp: ballots{}, files: ballots{}}
	err := o.windows(func(w window) {
		for i := range w.fresh {
			entry := &w.fresh[i]
			if entry.Class != dedup.ClassWords || only(w.fresh, entry.Hash) == nil {
				continue
			}
			switch message := only(w.stored, entry.Hash); {
			case message == nil:
			case message.Imported:
				people.attributeStored(message)
				heard.files.cast(entry, message.Sender)
			default:
				heard.whatsApp.cast(entry, message.Sender)
			}
		}
	})
	return heard, err
}

func only(fingerprints []dedup.Fingerprint, fingerprint int64) (found *dedup.Fingerprint) {
	for i := range fingerprints {
		if fingerprints[i].Hash != fingerprint {
			continue
		}
		if found != nil {
			return nil
		}
		found = &fingerprints[i]
	}
	return found
}

func (b ballots) cast(entry *dedup.Fingerprint, person dedup.Party) {
	sender := int(entry.Label - 1)
	if b[sender] == nil {
		b[sender] = map[dedup.Party]int{}
	}
	b[sender][person] += entry.Weight()
}

// winner is the person who has nearly all of a sender's words, and more than one short message of them.
func (b ballots) winner(sender int) dedup.Party {
	total := 0
	for _, votes := range b[sender] {
		total += votes
	}
	for person, votes := range b[sender] {
		if votes >= 2 && 10*votes >= 9*total {
			return person
		}
	}
	return dedup.Nobody
}
