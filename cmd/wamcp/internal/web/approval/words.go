// Package approval puts an action before a person, out of the model's reach: as the text of a
// client's form, or on a local page.
package approval

import (
	"cmp"
	"fmt"
	"os/user"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"wamcp/actions"
	"wamcp/domain"
)

func title(lang domain.Language) string {
	return lang.Pick("Permitir esta ação no seu WhatsApp?", "Allow this on your WhatsApp?")
}

// Recipient names an action's chat on one line.
func Recipient(action actions.Action, lang domain.Language) string {
	return strings.TrimSpace(identity(action, lang) + " " + nameOf(action.Target))
}

// ChatLabel goes before [Recipient]. Nothing goes to the chat of an action that WhatsApp hears nothing of.
func ChatLabel(action actions.Action, lang domain.Language) string {
	if action.Kind == actions.ScheduleExport || action.Kind == "purge_local" {
		return lang.Pick("Conversa", "Chat")
	}
	return lang.Pick("Para", "To")
}

// OtherWarnings are those that are not also reasons for the question.
func OtherWarnings(action actions.Action, lang domain.Language) []string {
	reasons := action.ReasonsIn(lang)
	return slices.DeleteFunc(action.WarningsIn(lang), func(warning string) bool { return slices.Contains(reasons, warning) })
}

// TrustMeans says what a person agrees to by trusting a chat.
func TrustMeans(lang domain.Language) string {
	return lang.Pick("Ela poderá receber, sem pergunta, o que foi lido em outras conversas.", "It may then get what was read in other chats, with no question.")
}

// identity goes before a name, which others may have chosen: a group can be named as somebody's number and name.
func identity(action actions.Action, lang domain.Language) string {
	switch kind := action.ChatKind(); {
	case action.Target.Phone != "", action.Target.ChatID == "":
		return action.Target.Phone
	case kind == domain.GroupChat:
		return lang.Pick("(grupo)", "(group)")
	case kind == domain.ChannelChat:
		return lang.Pick("(canal)", "(channel)")
	}
	return lang.Pick("(sem número)", "(no number)")
}

// nameOf is empty for somebody who is known only by their number.
func nameOf(to actions.Target) string {
	if to.Name == to.Phone {
		return ""
	}
	return oneLine(to.Name)
}

// Extent gives an action's kind and length, by which a reader can tell that a preview was cut short.
func Extent(action actions.Action, lang domain.Language) string {
	return fmt.Sprintf("%s, %d %s", term(action.Kind, lang), utf8.RuneCountInString(action.Preview), lang.Pick("caracteres", "characters"))
}

// portuguese has the kinds.
var portuguese = map[actions.Kind]string{
	"text": "texto", "file": "arquivo", "location": "local", "contact": "contato", "poll": "enquete", "vote": "voto", "reaction": "reação",
	"forward": "encaminhamento", "edit": "edição", "revoke": "apagar para todos", "typing": "digitando", "mark_read": "marcar como lida",
	"post_status": "status", "delete_for_me": "apagar para mim", "clear_chat": "limpar conversa", "delete_chat": "apagar conversa",
	"leave_group": "sair do grupo", "follow_channel": "seguir canal", "unfollow_channel": "deixar de seguir canal", "mute": "silenciar",
	"unmute": "reativar notificações", "purge_local": "apagar do arquivo local",
	"fetch_url": "baixar da internet", "schedule_export": "exportação recorrente",
}

func term(kind actions.Kind, lang domain.Language) string {
	return lang.Pick(cmp.Or(portuguese[kind], string(kind)), string(kind))
}

// Describe puts an attachment on one line.
func Describe(file *actions.Attachment) string {
	return fmt.Sprintf("%s (%s, %s)", oneLine(file.Name), oneLine(file.Mime), humanize.Bytes(uint64(file.Bytes)))
}

func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, text)
}

// LocalUser names whoever is logged in on this computer, for the record.
func LocalUser() string {
	if current, err := user.Current(); err == nil {
		return "local user " + current.Username
	}
	return "a local user"
}
