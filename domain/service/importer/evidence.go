package importer

import (
	"slices"

	"wamcp/domain/dedup"
)

// evidence is what the messages that the file shares with the chat show about who its senders are.
type evidence struct {
	// whatsApp counts messages from WhatsApp, and files those of earlier imports.
	whatsApp, files authorWeights
}

// authorWeights weighs a sender's words by whom the archive has them from. Its keys are the sender's index in the file, and that person.
type authorWeights map[int]map[dedup.Party]int

// gatherEvidence counts the words that occur once in their minute, on both sides.
func (o *overlap) gatherEvidence(names *nameMap) (evidence, error) {
	seen := evidence{whatsApp: authorWeights{}, files: authorWeights{}}
	err := o.windows(func(w window) {
		for i := range w.fresh {
			entry := &w.fresh[i]
			if entry.Class != dedup.ClassWords || only(w.fresh, entry.Hash) == nil {
				continue
			}
			switch message := only(w.stored, entry.Hash); {
			case message == nil:
			case message.Imported:
				names.attributeStored(message)
				seen.files.add(entry, message.Sender)
			default:
				seen.whatsApp.add(entry, message.Sender)
			}
		}
	})
	return seen, err
}

// only returns the one fingerprint with a hash, or nil if there are none or several.
func only(fingerprints []dedup.Fingerprint, hash int64) *dedup.Fingerprint {
	has := func(fp dedup.Fingerprint) bool { return fp.Hash == hash }
	if i := slices.IndexFunc(fingerprints, has); i >= 0 && !slices.ContainsFunc(fingerprints[i+1:], has) {
		return &fingerprints[i]
	}
	return nil
}

func (weights authorWeights) add(entry *dedup.Fingerprint, person dedup.Party) {
	sender := int(entry.Label - 1)
	if weights[sender] == nil {
		weights[sender] = map[dedup.Party]int{}
	}
	weights[sender][person] += entry.Weight()
}

// author is the person who has nearly all of a sender's words, and more than one short message of them.
func (weights authorWeights) author(sender int) dedup.Party {
	total := 0
	for _, weight := range weights[sender] {
		total += weight
	}
	for person, weight := range weights[sender] {
		if weight >= 2 && 10*weight >= 9*total {
			return person
		}
	}
	return dedup.Nobody
}
