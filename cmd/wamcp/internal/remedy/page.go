package remedy

import (
	"strings"
	"sync"

	"wamcp/domain"
	"wamcp/domain/settings"
)

// withoutKeys rewords the English sentences that reach the page and name a setting, a field or a code.
// Each pair has enough of its sentence to match nobody's name.
var withoutKeys = []string{
	"this one is not in trusted_chats", "this one is not a trusted chat",
	"confirmation_text is not this action's phrase", "the assistant gave a wrong confirmation phrase",
	"card is outside read_allow", "card is not among the chats that the assistant may read",
	"is not in read_allow", "is not among those that the assistant may read",
	"not be in read_allow", "not be among those that the assistant may read",
	"is not in send_allow", "is not among those that the assistant may write to",
	"with send_allow set,", "while the assistant may write only to some chats,",
	"attach_urls is off", "attaching from the internet is off",
	"A chat with no_anchor has", "Such a chat has",
	"no_mentions: the file", "The file",
	"others_chat: somebody sent the file, which is not a chat of the user's", "Somebody sent the file, which is not a chat of yours",
	"Messages older than retention_days are", "Messages older than the time set for keeping them are",
	"the setting retention_days keeps", "wamcp is set to keep",
	"the setting retention_days allows", "wamcp is set to keep",
	"the setting media_quota_mb", "the space set for attachments",
	"export again with max_part_mb", "export again in smaller volumes",
	"Lower max_messages,", "Ask for fewer messages,",
	"max_seconds is at most", "the time in seconds is at most",
	"max_part_mb must be", "the size of a volume must be",
	"Raise max_part_mb", "Allow larger volumes",
	"is more than max_part_mb", "is more than a volume may have",
	"Check speech_url and speech_model", "Check the service's address and model",
	"Check speech_url,", "Check the service's address,",
	"timestamp_url must", "the timestamp authority's address must",
	"the file that whisper_model names", "the file of the speech model",
}

// asides are the keys that the Portuguese gives in parentheses, after the same thing in plain words.
var asides = append([]string{"confirmation_text", "no_anchor", "max_messages", "max_seconds", "max_part_mb"}, settings.KeyNames()...)

var englishForPage = sync.OnceValue(func() *strings.Replacer { return strings.NewReplacer(withoutKeys...) })

var portugueseForPage = sync.OnceValue(func() *strings.Replacer {
	var pairs []string
	for _, key := range asides {
		if strings.Contains(key, "_") { // a plain word, such as language, may be part of a name
			pairs = append(pairs, " ("+key+")", "")
		}
	}
	return strings.NewReplacer(pairs...)
})

// forPage takes the keys out of a translated text. The page's reader has never seen one.
func forPage(lang domain.Language, translated string) string {
	if lang == domain.English {
		return englishForPage().Replace(translated)
	}
	return portugueseForPage().Replace(translated)
}
