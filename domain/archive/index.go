package archive

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"wamcp/domain"
)

// entry is a message's row in the search index.
type entry struct {
	key         int64
	words, tags string
	hasFile     bool
}

// Tags let the index filter as well as match. They start with a zero to keep clear of real words.
const linkTag = "0link"

func chatTag(id int64) string   { return "0c" + strconv.FormatInt(id, 36) }
func senderTag(id int64) string { return "0s" + strconv.FormatInt(id, 36) }
func typeTag(kind int) string   { return "0t" + strconv.Itoa(kind) }

// anyTag is the expression for messages with one of the tags.
func anyTag(tags ...string) string { return `tags : ("` + strings.Join(tags, `" OR "`) + `")` }

func entryOf(m *row, details *domain.Details) entry {
	text := domain.ReplaceMentions(m.text, func(domain.Address) string { return " " })
	tags := chatTag(m.chat) + " " + senderTag(m.sender) + " " + typeTag(m.kind)
	if hasLink(text) {
		tags += " " + linkTag
	}
	if m.extra != "" {
		text = strings.Join(append(searchable(details), text), "\n")
	}
	return entry{key: m.key, words: tokenise(text), tags: tags, hasFile: details.Media != nil && !details.Media.Omitted}
}

func hasLink(text string) bool {
	if !strings.Contains(text, "://") && !strings.Contains(text, "w.") && !strings.Contains(text, "W.") {
		return false
	}
	text = strings.ToLower(text)
	return strings.Contains(text, "http://") || strings.Contains(text, "https://") || strings.Contains(text, "www.")
}

// searchable lists the words of a message that are not in its text.
func searchable(d *domain.Details) (words []string) {
	if d.Media != nil {
		words = append(words, d.Media.Name)
	}
	if d.Location != nil {
		words = append(words, d.Location.Name, d.Location.Address)
	}
	if d.Event != nil {
		words = append(words, d.Event.Place)
	}
	if d.Payment != nil {
		words = append(words, d.Payment.Method, d.Payment.Payee, d.Payment.Key, d.Payment.StatusText(domain.Portuguese))
	}
	if d.Poll != nil {
		for _, option := range d.Poll.Options {
			words = append(words, option.Name)
		}
	}
	if d.StickerPack != nil {
		words = append(words, d.StickerPack.Name, d.StickerPack.Publisher)
	}
	for _, page := range [...]*domain.WebPage{d.LinkPreview, d.Ad} {
		if page != nil {
			words = append(words, page.Title, page.Description, page.URL)
		}
	}
	for _, card := range d.Contacts {
		words = append(append(words, card.Name), card.Phones...)
	}
	return words
}

// tokenise prepares text for SQLite's unicode61 tokenizer, which folds case and accents but takes
// old emoji for blanks, new ones for letters, and a line of Chinese for one word. Each emoji
// becomes a word of its own, whatever its skin tone, and so does each ideograph.
func tokenise(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxLatin1 || r == 'º' || r == 'ª' }) {
		return text
	}
	var out strings.Builder
	for _, r := range norm.NFKC.String(text) {
		switch {
		case r <= unicode.MaxLatin1:
			out.WriteRune(r)
		case unicode.In(r, unicode.Variation_Selector, unicode.Cf, unicode.Me), r >= 0x1F3FB && r <= 0x1F3FF:
		case unicode.Is(unicode.So, r), r >= 0x1F000 && r <= 0x1FAFF:
			out.WriteString(" 0e" + strconv.FormatInt(int64(r), 16) + " ")
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			out.WriteString(" " + string(r) + " ")
		case r == utf8.RuneError, unicode.In(r, unicode.P, unicode.S, unicode.Co):
			out.WriteByte(' ')
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func (w *writer) index(e entry) {
	if e.hasFile {
		e.words += "\n" + tokenise(w.transcript(e.key))
	}
	w.exec(`INSERT INTO search (rowid, words, tags) VALUES (?, ?, ?)`, e.key, e.words, e.tags)
}

func (w *writer) flushIndex() {
	slices.SortFunc(w.unindexed, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
	for _, e := range w.unindexed {
		w.index(e)
	}
	w.unindexed = w.unindexed[:0]
}
