// Package question words the request that a person approve an action. The client's form, the approval page and the
// terminal all use it, so that they show the same facts.
package question

import (
	"cmp"
	"fmt"
	"os/user"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"wamcp/actions"
	"wamcp/domain"
	"wamcp/domain/text"
)

// Recipient names an action's chat on one line.
func Recipient(action actions.Action, lang domain.Language) string {
	return strings.TrimSpace(Identity(action, lang) + " " + Name(action))
}

// ChatLabel goes before [Recipient]. It is "To", except for an action that only affects this computer.
func ChatLabel(action actions.Action, lang domain.Language) string {
	if action.Kind == actions.ScheduleExport || action.Kind == "purge_local" {
		return text.T(lang, "Chat ## of an action")
	}
	return text.T(lang, "To ## of an action")
}

// OtherWarnings returns the action's warnings, without those that are shown as reasons for the question.
func OtherWarnings(action actions.Action, lang domain.Language) []string {
	reasons := action.ReasonsIn(lang)
	return slices.DeleteFunc(action.WarningsIn(lang), func(warning string) bool { return slices.Contains(reasons, warning) })
}

// TrustMeans says what a person agrees to by trusting a chat.
func TrustMeans(lang domain.Language) string {
	return text.T(lang, "It may then get what was read in other chats, with no question.")
}

// Identity is the chat's phone number, or its kind if it has none. Show it before [Name]: other people choose names,
// and a group can be named after somebody's number and name.
func Identity(action actions.Action, lang domain.Language) string {
	switch kind := action.ChatKind(); {
	case action.Target.Phone != "", action.Target.ChatID == "":
		return action.Target.Phone
	case kind == domain.GroupChat:
		return text.T(lang, "(group)")
	case kind == domain.ChannelChat:
		return text.T(lang, "(channel)")
	}
	return text.T(lang, "(no number)")
}

// Name is the chat's name on one line. It is empty for somebody who is known only by their number.
func Name(action actions.Action) string {
	if action.Target.Name == action.Target.Phone {
		return ""
	}
	return text.OneLine(action.Target.Name)
}

// Extent gives an action's kind and length, by which a reader can tell that a preview was cut short.
func Extent(action actions.Action, lang domain.Language) string {
	return text.T(lang, "%s, %d characters", term(action.Kind, lang), utf8.RuneCountInString(action.Preview))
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

// Attachment gives a file's name, type and size on one line.
func Attachment(file *actions.Attachment) string {
	return fmt.Sprintf("%s (%s, %s)", text.OneLine(file.Name), text.OneLine(file.Mime), humanize.Bytes(uint64(file.Bytes)))
}

// LocalUser names whoever is logged in on this computer, for the record.
func LocalUser() string {
	if current, err := user.Current(); err == nil {
		return "local user " + current.Username
	}
	return "a local user"
}
