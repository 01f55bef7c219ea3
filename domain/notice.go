package domain

import (
	"strconv"
	"strings"
	"time"
)

// NoticeKind is what a system message reports. The archive stores these words.
type NoticeKind string

// The kinds of notice.
const (
	NoticeCreated       NoticeKind = "created" // Value is the group's name
	NoticeAdded         NoticeKind = "added"
	NoticeJoined        NoticeKind = "joined"
	NoticeRemoved       NoticeKind = "removed"
	NoticeLeft          NoticeKind = "left"
	NoticePromoted      NoticeKind = "promoted"
	NoticeDemoted       NoticeKind = "demoted"
	NoticeRenamed       NoticeKind = "renamed" // Value is the new name
	NoticeDescription   NoticeKind = "description"
	NoticePicture       NoticeKind = "picture"
	NoticeAdminsOnly    NoticeKind = "admins_only" // Value is "on" or "off"
	NoticeTimer         NoticeKind = "timer"       // Value is seconds; "0" is off
	NoticePinned        NoticeKind = "pinned"
	NoticeAlbum         NoticeKind = "album"          // Value is the number of items, which follow as messages
	NoticePhoneOnly     NoticeKind = "phone_only"     // a message, such as a verification code, that linked devices do not get
	NoticeHistoryShared NoticeKind = "history_shared" // People got the group's recent messages; Value is how many
	NoticeHistoryLost   NoticeKind = "history_lost"   // the same, when the owner's could not be downloaded
	NoticeOther         NoticeKind = "other"          // Value is WhatsApp's name for it
)

// Notice is the content of a system message, whose sender is whoever acted.
// It is put into words when read, with the names and the language of that moment.
type Notice struct {
	Kind   NoticeKind `json:"kind"`
	People []Address  `json:"people,omitempty"`
	Value  string     `json:"value,omitempty"`
}

// noticeWords holds Portuguese, then English.
var noticeWords = map[NoticeKind][2]string{
	NoticeCreated:       {"Grupo criado", "Group created"},
	NoticeAdded:         {"Adicionado(a) ao grupo", "Added to the group"},
	NoticeJoined:        {"Entrou no grupo", "Joined the group"},
	NoticeRemoved:       {"Removido(a) do grupo", "Removed from the group"},
	NoticeLeft:          {"Saiu do grupo", "Left the group"},
	NoticePromoted:      {"Agora é admin", "Now an admin"},
	NoticeDemoted:       {"Deixou de ser admin", "No longer an admin"},
	NoticeRenamed:       {"Nome do grupo alterado", "Group renamed"},
	NoticeDescription:   {"Descrição do grupo alterada", "Group description changed"},
	NoticePicture:       {"Imagem do grupo alterada", "Group picture changed"},
	NoticeAdminsOnly:    {"Somente admins enviam mensagens", "Only admins send messages"},
	NoticeTimer:         {"Mensagens temporárias", "Disappearing messages"},
	NoticePinned:        {"Mensagem fixada ou desafixada", "Message pinned or unpinned"},
	NoticeAlbum:         {"Álbum, itens", "Album, items"},
	NoticePhoneOnly:     {"Mensagem que só o celular mostra, como um código de verificação", "A message that only the phone shows, such as a verification code"},
	NoticeHistoryShared: {"Mensagens recentes do grupo compartilhadas", "Recent messages of the group shared"},
	NoticeHistoryLost:   {"Mensagens recentes do grupo compartilhadas, mas não foi possível baixá-las", "Recent messages of the group shared, but they could not be downloaded"},
	NoticeOther:         {"Aviso do WhatsApp", "WhatsApp notice"},
}

// Text puts n into words.
func (n Notice) Text(lang Language, nameOf func(Address) string) string {
	if words, known := otherWords[n.Value]; known && n.Kind == NoticeOther {
		return lang.Pick(words[0], words[1])
	}
	detail := n.Value
	switch seconds, _ := strconv.Atoi(n.Value); {
	case len(n.People) > 0:
		names := make([]string, len(n.People))
		for i, person := range n.People {
			names[i] = nameOf(person)
		}
		detail = strings.Join(names, ", ")
		if n.Value != "" {
			detail += " (" + n.Value + ")"
		}
	case n.Kind == NoticeAdminsOnly && n.Value == "on":
		detail = lang.Pick("sim", "on")
	case n.Kind == NoticeAdminsOnly, n.Kind == NoticeTimer && seconds == 0:
		detail = lang.Pick("não", "off")
	case n.Kind == NoticeTimer:
		detail = strconv.FormatFloat((time.Duration(seconds)*time.Second).Hours()/24, 'g', 3, 64) + lang.Pick(" dia(s)", " day(s)")
	}
	words := noticeWords[n.Kind]
	if detail == "" {
		return lang.Pick(words[0], words[1])
	}
	return lang.Pick(words[0], words[1]) + ": " + detail
}
