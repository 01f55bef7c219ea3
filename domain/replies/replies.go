// Package replies judges what a message's text does in a conversation: whether it closes one, opens one, asks or promises.
// It knows Brazilian Portuguese, and the commonest phrases of English and Spanish. A text wants no answer only if each of its words
// is in a listed phrase or is a known name. All else is [Content].
package replies

import (
	"strings"
)

// Kind is what a whole text amounts to.
type Kind int

const (
	// Content is any text with a question mark, or with a word that is no courtesy.
	Content Kind = iota
	// Greeting opens a conversation and says no more: "oi", "bom dia".
	Greeting
	// Assent is "ok" or "combinado". It closes a conversation, unless it accepts an offer.
	Assent
	// Confirmation closes a conversation, and answers a question too: "recebi, obrigada", "👍".
	Confirmation
	// SignOff is thanks, laughter, a farewell or emoji alone.
	SignOff
	// Wish is a blessing or a holiday's wishes, which may come out of the blue.
	Wish
)

// Closes reports whether a text of this kind wants no answer.
func (k Kind) Closes() bool { return k != Content && k != Greeting }

const (
	// maxCourtesy is the length in bytes past which a text is taken for content unread.
	maxCourtesy = 400
	// alarms ask, warn, refuse or complain, whatever else a text says.
	alarms = "?¿？$❓❔⁉🆘🚨⚠🚑🚒🚓⛔🚫❌👎🖕😡😠🤬😤🤔🤨👀📞☎⏰⏳⌛🙋"
	// appeals show distress or point at something, unless words say otherwise: "obrigada 😭".
	appeals = "‼❗❕😢😭😥😓😰😨😱😧😦😟😞😔😕🙁☹😣😖😫😩🥺💔😒🙄😑😐🤦🤷🤢🤮🤒🤕🩸☝👆👇👉👈⬆⬇✋🛑📍💰💸💵🧾"
	nods    = "👍👌✅✔☑🆗🤝"
)

var emoticons = strings.NewReplacer(":)", "🙂", ":-)", "🙂", ";)", "🙂", ";-)", "🙂", "=)", "🙂", ":D", "🙂", "=D", "🙂", "<3", "🙂", "^^", "🙂", ":*", "🙂")

// Judge says what kind a stored text is.
func Judge(stored string, names Names) Kind {
	if len(stored) > maxCourtesy {
		return Content
	}
	text := withoutMentions(stored)
	// Most texts are content, and show it by their first word.
	if before, written, _ := cutWord(text); before == "" {
		if first := plainForm(written); !courtesies().starts(first) && !isLaughter(first) && !names.has(first) {
			return Content
		}
	}
	if strings.ContainsAny(stored, alarms) {
		return Content
	}
	text = emoticons.Replace(text)
	switch words := wordsOf(text); {
	case len(words) > 0:
		return rolesOf(words, names).kind()
	case strings.ContainsAny(text, appeals), !strings.ContainsFunc(text, isEmoji):
		return Content
	case strings.ContainsAny(text, nods):
		return Confirmation
	}
	return SignOff
}

func isEmoji(r rune) bool {
	return r >= '☀' && r <= '➿' || r == '⭐' || r >= '🀄' && r <= 0x1FAFF
}

// rolesOf gives the roles of the phrases that words are made of, or none if a word is left over.
func rolesOf(words []word, names Names) (all role) {
	var last role
	for len(words) > 0 {
		found, length := courtesies().match(words)
		switch w := words[0]; {
		case length > 0:
		case isLaughter(w):
			found = laughter
		case isYear(w):
			found = wishing
		case names.has(w):
			found = aside
		default:
			return 0
		}
		if found == lookalike || found == forWhat && all&(thanks|wish|praise) == 0 {
			return 0
		}
		all, last, words = all|found, found, words[max(length, 1):]
	}
	if last == joiner {
		return 0
	}
	return all
}

func (r role) kind() Kind {
	has := func(some role) bool { return r&some != 0 }
	switch {
	case has(wishing) && !has(wish), has(outcome) && !has(thanks|wish|praise), has(toYou) && !has(thanks|wish|farewell|hello):
		return Content
	case has(yes) && has(thanks|assent|allGood):
		return Assent
	case has(yes):
		return Content
	case has(outcome | praise):
		return Confirmation
	case has(thanks):
		return SignOff
	case has(wish):
		return Wish
	case has(farewell):
		return SignOff
	case has(assent), has(allWell|allGood) && !has(hello):
		return Assent
	case has(hello):
		return Greeting
	case has(laughter):
		return SignOff
	}
	return Content
}

// Opens reports whether a text starts with a greeting or a wish, whatever follows.
func Opens(stored string) bool {
	found, _ := courtesies().match(wordsOf(withoutMentions(stored)))
	return found&(hello|wish) != 0
}

// IsGoodNight reports whether a [Greeting] may as well be a farewell.
func IsGoodNight(stored string) bool {
	found, _ := courtesies().match(wordsOf(withoutMentions(stored)))
	return found&night != 0
}

// MayGreet reports whether an [Assent] may as well ask how one is: "tudo bem".
func MayGreet(stored string) bool {
	return rolesOf(wordsOf(withoutMentions(stored)), nil)&allWell != 0
}
