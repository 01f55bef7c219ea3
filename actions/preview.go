package actions

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"wamcp/domain"
	"wamcp/domain/archive"
)

const (
	maxPhraseName = 40
	// repeatWindow is how long a sent text counts as just sent.
	repeatWindow = time.Hour
)

// phrase names the verb and the recipient, because a host's approval box shows only the arguments.
func phrase(id domain.ActionID, to domain.Chat, lang domain.Language) string {
	mark := lang.Pick("sem número", "no number")
	switch {
	case to.Kind == domain.GroupChat:
		mark = lang.Pick("grupo", "group")
	case to.Phone != "":
		mark = lang.Pick("final ", "ending ") + to.Phone[max(len(to.Phone)-4, 0):]
	}
	words := []string{lang.Pick("CONFIRMO ENVIAR PARA", "I CONFIRM SENDING TO"), harmless(to.Name), "(" + mark + ")", string(id)}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// harmless reduces a name, which its owner may have chosen, to what cannot pose as the rest of a phrase.
func harmless(name string) string {
	plain := strings.Map(func(r rune) rune {
		if !isInvisible(r) && (unicode.In(r, unicode.L, unicode.Nd, unicode.Mc) || strings.ContainsRune(".-+&", r)) {
			return r
		}
		return ' '
	}, norm.NFC.String(name))
	runes := []rune(strings.Join(strings.Fields(plain), " "))
	return string(runes[:min(len(runes), maxPhraseName)])
}

// assess lists what a person should know before agreeing, and says whether it makes the action risky.
func assess(r *record, to archive.Recipient, link domain.State, recent []*record) (warnings []string, risky bool) {
	warn := func(applies bool, text string) bool {
		if applies {
			warnings = append(warnings, text)
		}
		return applies
	}
	_, hides := expose(r.Message.Text)
	risky = warn(!to.OwnerWrote, "First contact: the owner has not written in this chat, as far as the archive shows.")
	risky = warn(hides, fmt.Sprintf("The text (%d characters) holds hidden characters or long blanks, shown in the preview between ⟦ and ⟧.",
		utf8.RuneCountInString(r.Message.Text))) || risky
	warn(to.NameSource == domain.ChosenName, "The recipient is not in the address book, and chose this name. Check the number.")
	warn(to.Muzzled, "The owner has left this group, or only its admins may write. WhatsApp will probably refuse the message.")
	warn(to.Timer > 0, "Messages in this chat disappear, and so will this one.")
	warn(link.Connection != domain.Connected && link.Connection != domain.Connecting, "There is no connection now. Confirming will have to wait for one.")

	repeats := func(other *record) bool {
		return other.Message.To == r.Message.To && other.Message.Text == r.Message.Text
	}
	warn(count(recent, func(other *record) bool {
		return repeats(other) && other.Status == Sent && r.CreatedAt.Sub(other.CreatedAt) < repeatWindow
	}) > 0, "The same text was sent to this chat within the last hour.")
	warn(count(recent, func(other *record) bool {
		return repeats(other) && (other.Status == Unconfirmed || other.Status == Dispatching)
	}) > 0, "The same text may already have gone out to this chat: an earlier attempt was left in doubt.")
	return warnings, risky
}
