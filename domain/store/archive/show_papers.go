package archive

import (
	"slices"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/papers"
)

const (
	// maxPapers is how many papers come with one message.
	maxPapers = 50
	// One snapshot, or one page of a stream, compares at most maxReceiptLookups receipts with earlier messages.
	maxReceiptLookups = 600
	// Each is compared with at most maxSuspectMessages that the index gives for its ID, and as many from around its time.
	maxSuspectMessages = 100
)

// receiptLookups is what a reader has learnt while comparing receipts.
type receiptLookups struct {
	count int
	// ids holds the [papers.IDsIn] of messages, by key.
	ids map[int64][]string
}

// addPapers takes the message's whole transcript.
func (r *Reader) addPapers(shown *domain.Message, m *row, transcript string) {
	all := papers.Find(papers.Content{Text: withoutMentions(m.text), Transcript: transcript}, shown.Time)
	shown.Papers, shown.MorePapers = all[:min(len(all), maxPapers)], max(0, len(all)-maxPapers)
	if !slices.ContainsFunc(shown.Papers, isReceipt) {
		return
	}
	inFile := len(slices.DeleteFunc(papers.Find(papers.Content{Transcript: transcript}, shown.Time), func(p domain.Paper) bool { return !isReceipt(p) }))
	for i := range shown.Papers {
		if isReceipt(shown.Papers[i]) {
			r.compareReceipt(&shown.Papers[i], m, inFile > 0) // those of the file come first
			inFile--
		}
	}
}

func isReceipt(p domain.Paper) bool { return p.Kind == domain.PixReceipt }

// compareReceipt flags a receipt that an earlier message has. It looks only in readable chats and, for a stream, only
// in the message's own: an export is handed to others.
func (r *Reader) compareReceipt(receipt *domain.Paper, m *row, isInFile bool) {
	earlier := selection{among: r.readable(""), to: m.key, Filter: Filter{OldestFirst: true}}
	if r.streaming != nil {
		earlier.chat, earlier.among = m.chat, chatSet{}
	}
	id, isSure := string(receipt.Code), true
	if isInFile {
		earlier.endAt(r.number(`SELECT min(m.key) FROM files own CROSS JOIN files f ON f.sha256 = own.sha256 CROSS JOIN messages m ON m.key = f.key
			WHERE own.key = ? AND `+r.where(earlier), m.key, earlier.from, earlier.to))
	}
	if id != "" {
		isSure = r.seekID(id, &earlier)
	}
	if earlier.to < m.key {
		first, _ := r.rowAt(earlier.to)
		receipt.Flags = append(receipt.Flags, domain.SentBefore)
		receipt.FirstSent = &domain.Sighting{MessageID: messageID(first.ref), Time: r.time(secondOf(first.key))}
	} else if !isSure {
		receipt.Flags = append(receipt.Flags, domain.NotCompared)
	}
}

// endAt leaves in s only what comes before a key, unless that is 0.
func (s *selection) endAt(key int64) {
	if key != 0 {
		s.to = key
	}
}

// seekID ends s at its first message that has an ID. It reports whether it could look at all that may have it.
func (r *Reader) seekID(id string, s *selection) (isSure bool) {
	if r.receipts.count++; r.receipts.count > maxReceiptLookups || r.Indexing() != nil {
		return false
	}
	hasID := func(key int64) bool { return slices.Contains(r.receiptIDsAt(key), papers.Comparable(id)) }
	seek := func(expression string, among selection) (suspects int) {
		keys := r.candidates(matcher{expression: expression}, among, maxSuspectMessages)
		if i := slices.IndexFunc(keys, hasID); i >= 0 {
			s.endAt(keys[i])
		}
		return len(keys)
	}
	isSure = seek(idExpression(id), *s) < maxSuspectMessages
	// Where OCR has misread an ID's digits, no token leads to it. But a receipt is first sent soon after its transfer.
	soonAfter := *s
	soonAfter.from, soonAfter.Types = firstKey(seconds(papers.IDTime(id).Add(-time.Hour))), []domain.MessageType{domain.ImageMessage, domain.DocumentMessage}
	seek(`words : ("pix" OR "comprovante")`, soonAfter)
	return isSure
}

// idExpression finds an ID however it is wrapped or spaced: by a word that has its head, a long start of that, or an end of the ID.
func idExpression(id string) string {
	const shortestStart, shortestEnd = 13, 4
	id = strings.ToLower(id)
	words := []string{`"` + id[:papers.IDHead] + `"*`}
	for length := shortestStart; length < papers.IDHead; length++ {
		words = append(words, `"`+id[:length]+`"`)
	}
	for start := 1; start <= len(id)-shortestEnd; start++ {
		words = append(words, `"`+id[start:]+`"`)
	}
	return `words : (` + strings.Join(words, " OR ") + `)`
}

// receiptIDsAt lists the IDs of the receipts that a message has. It has none once its timer has ended.
func (r *Reader) receiptIDsAt(key int64) []string {
	ids, isKnown := r.receipts.ids[key]
	if isKnown {
		return ids
	}
	if m, found := r.rowAt(key); found {
		content := r.contentOf(&m)
		ids = append(papers.IDsIn(content.Text), papers.IDsIn(content.Transcript)...)
	}
	if r.receipts.ids == nil {
		r.receipts.ids = map[int64][]string{}
	}
	r.receipts.ids[key] = ids
	return ids
}
