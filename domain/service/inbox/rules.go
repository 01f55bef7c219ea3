package inbox

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"wamcp/domain"
	"wamcp/domain/settings"
	"wamcp/domain/store/archive"
	"wamcp/domain/text"
)

// Rules returns the rules that the archive applies in the transaction that stores a message.
func Rules(s settings.Inbox) archive.InboxRules { return writeRules{s} }

type writeRules struct{ settings.Inbox }

// Admit leaves out forwarded messages, which are not their senders' own requests.
func (w writeRules) Admit(in *domain.Incoming, sentBy func([]domain.PersonID) bool) (isRequest bool, cooldown time.Duration) {
	return len(w.From) > 0 && !in.Details.Forwarded && hasPrefix(in.Text, w.Prefix) && sentBy(w.From), w.Cooldown
}

// Answered picks the item that out quotes or, if it quotes nothing, the only earlier item of a direct chat.
func (writeRules) Answered(out *domain.Outgoing, at time.Time, open []archive.OpenItem) []archive.OpenItem {
	if out.Automatic || out.Reply == nil && out.To.Kind() != domain.DirectChat {
		return nil
	}
	candidates := slices.DeleteFunc(open, func(item archive.OpenItem) bool {
		if out.Reply != nil {
			return item.WhatsAppID != out.Reply.ID
		}
		return item.Time.After(at)
	})
	if len(candidates) != 1 {
		return nil
	}
	return candidates
}

// hasPrefix ignores case and accents, and does not take "!iate" for "!ia".
func hasPrefix(message, prefix string) bool {
	prefix = text.Fold(prefix)
	rest, found := strings.CutPrefix(text.Fold(message), prefix)
	last, _ := utf8.DecodeLastRuneInString(prefix)
	next, _ := utf8.DecodeRuneInString(rest)
	return found && (!unicode.In(last, unicode.L, unicode.Nd) || !unicode.In(next, unicode.L, unicode.Nd))
}
