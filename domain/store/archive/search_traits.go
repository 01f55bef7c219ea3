package archive

import (
	"slices"

	"wamcp/domain"
	"wamcp/domain/papers"
)

// maxSievedBytes bounds, with scanLimit, what one call reads in search of traits. Nothing about them is stored or indexed.
const maxSievedBytes = 16 << 20

// traitSieve tells which messages have any of some traits. With no traits, all pass.
type traitSieve struct {
	traits []domain.Trait
	// loaded holds the text and extra of the present batch.
	loaded      map[int64]sieved
	seen, bytes int
}

type sieved struct {
	text, extra string
	isRead      bool
}

// load fetches a batch of messages in one query. It leaves out those that can have no trait, which are most:
// every trait in a text has a digit, an @, a slash or the word "reais".
func (s *traitSieve) load(t *txn, keys []int64) {
	if len(s.traits) == 0 || len(keys) == 0 {
		return
	}
	s.loaded = map[int64]sieved{}
	var key int64
	var m sieved
	t.each(`SELECT m.key, m.text, m.extra, m.extra != '' AND EXISTS (SELECT 1 FROM files f CROSS JOIN readings r ON r.sha256 = f.sha256 WHERE f.key = m.key)
		FROM json_each(?) k CROSS JOIN messages m ON m.key = k.value WHERE m.extra != '' OR m.text GLOB '*[0-9@/]*' OR m.text LIKE '%reais%'`,
		args{t.encode(keys)}, func() { s.loaded[key] = m }, &key, &m.text, &m.extra, &m.isRead)
}

// passes takes a key of the batch that was loaded last.
func (s *traitSieve) passes(t *txn, key int64) bool {
	if len(s.traits) == 0 {
		return true
	}
	s.seen++
	m, isLoaded := s.loaded[key]
	if !isLoaded {
		return false
	}
	content := papers.Content{Text: withoutMentions(m.text)}
	if m.extra != "" {
		content.Details = new(t.extraOf(&row{extra: m.extra}).Details)
	}
	if m.isRead {
		content.Transcript = t.transcript(key)
	}
	s.bytes += len(content.Text) + len(content.Transcript)
	return papers.Has(content, s.traits)
}

// isSpent reports whether one call has read all that it may.
func (s *traitSieve) isSpent() bool { return s.seen >= scanLimit || s.bytes >= maxSievedBytes }

// contentOf is all that a message says.
func (t *txn) contentOf(m *row) papers.Content {
	content := papers.Content{Text: withoutMentions(m.text), Details: new(t.extraOf(m).Details)}
	if content.Details.Media != nil {
		content.Transcript = t.transcript(m.key)
	}
	return content
}

// hasTraits is a [traitSieve] for one message.
func (t *txn) hasTraits(m *row, traits []domain.Trait) bool {
	return len(traits) == 0 || papers.Has(t.contentOf(m), traits)
}

// mayHold reports whether reading a file of some type could find any of some traits, or anything given none.
// Nobody dictates a Pix code or a receipt, so a search for those has no recording transcribed.
func mayHold(kind domain.MessageType, traits []domain.Trait) bool {
	canBeSpoken := func(trait domain.Trait) bool { return trait != domain.HasPix && trait != domain.HasPixReceipt }
	return len(traits) == 0 || !(domain.Message{Type: kind}).HasSpeech() || slices.ContainsFunc(traits, canBeSpoken)
}
