package archive

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"wamcp/domain"
	"wamcp/domain/search"
	"wamcp/domain/text"
)

// indexEdition is the version of [entryOf], with all that it calls. An entry can be removed only by making it again exactly,
// so raise the number with any change to its output. An index of another edition is rebuilt.
const indexEdition = "1 " + unicode.Version + " " + norm.Version

// entry is a message's row in the search index. Its parts are those of [search.Parts].
type entry struct {
	key                int64
	words, tags, parts string
}

// Tags, in the column filters, let the index filter as well as match. Each is one private-use character,
// which no text can give, and which takes no room in the index of two-letter prefixes.
const (
	linkTag = "\uE000"

	firstTypeTag   = 0xE001
	firstChatTag   = 0xF0000
	firstSenderTag = 0x100000
	tagsPerPlane   = 0xFFFE
)

func chatTag(id int64) string   { return partyTag(firstChatTag, id) }
func senderTag(id int64) string { return partyTag(firstSenderTag, id) }
func typeTag(kind int) string   { return string(rune(firstTypeTag + kind)) }

// partyTag appends digits once the characters run out.
func partyTag(first rune, id int64) string {
	tag := string(first + rune(id%tagsPerPlane))
	if id >= tagsPerPlane {
		tag += strconv.FormatInt(id/tagsPerPlane, 10)
	}
	return tag
}

// anyTag is the expression for messages with one of the tags.
func anyTag(tags ...string) string { return `filters : ("` + strings.Join(tags, `" OR "`) + `")` }

// entryOf makes a message's entry. transcript is the text of its file, if any.
func entryOf(m *row, details *domain.Details, transcript string) entry {
	tags := chatTag(m.chat) + " " + senderTag(m.sender) + " " + typeTag(m.kind)
	if hasLink(withoutMentions(m.text)) {
		tags += " " + linkTag
	}
	text, transcript, fileName := searchedText(m, details, transcript)
	words := search.Tokenise(text)
	if transcript != "" {
		text += "\n" + transcript
		words += "\n" + search.Tokenise(transcript)
	}
	return entry{key: m.key, words: words, tags: tags, parts: search.Parts(text, fileName)}
}

func withoutMentions(text string) string {
	return domain.ReplaceMentions(text, func(domain.Address) string { return " " })
}

// searchedText is all in which a search looks for a message: its own words, those of its file, and the file's name.
func searchedText(m *row, details *domain.Details, transcript string) (own, ofFile, fileName string) {
	own = withoutMentions(m.text)
	if m.extra != "" {
		own = strings.Join(append(searchable(details), own), "\n")
	}
	switch {
	case details.Media == nil:
		return own, "", ""
	case details.Media.Omitted:
		return own, "", details.Media.Name
	}
	return own, transcript, details.Media.Name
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
	if d.Payment != nil { // a new translation of a status changes the entry, and so needs a new edition
		words = append(words, d.Payment.Method, d.Payment.Payee, d.Payment.Key, text.PaymentStatus(domain.Portuguese, d.Payment.Status))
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
