package remedy

import (
	"slices"
	"strings"

	"wamcp/domain"
)

// toAPerson has pairs that reword, for a person, the English of hints that tell the assistant what to do with its user.
// Their Portuguese speaks to the person already.
var toAPerson = []string{
	"Ask the user which one is meant, then call again with its ID.", "Choose the one that you mean.",
	"Ask the user whether one of the candidates is meant, then call again with its ID.", "See whether it is one of these.",
	"Ask the user to open WhatsApp on it first.", "Open WhatsApp on it first.",
	"Tell the user so, with coverage.stop_reason and any gaps.", "The document says why, and where the gaps are.",
	"Tell the user; the .missing.csv file says", "The .missing.csv file says",
	"Tell the user; the document says which, and transcript_problems what to do.", "The document says which.",
	"shows missing_glyphs as boxes", "shows some characters as boxes",
	"ask the person roughly when it was", "say roughly when it was",
	"Have the user resume that process", "Resume that process",
	"have the user look for", "look for",
	"Call again", "Try again",
}

// hint words a service's hint. The page leaves out each sentence that names a command or a flag.
func (v Voice) hint(english string) string {
	hint := v.Translate(english)
	if v.Language == domain.English {
		hint = strings.NewReplacer(toAPerson...).Replace(hint)
	}
	if !v.Page {
		return v.Name(hint)
	}
	sentences := slices.DeleteFunc(strings.SplitAfter(hint, ". "), func(sentence string) bool {
		return strings.Contains(sentence, "`") || strings.Contains(sentence, " --")
	})
	return strings.TrimSpace(strings.Join(sentences, ""))
}
