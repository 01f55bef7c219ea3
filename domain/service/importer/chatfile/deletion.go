package chatfile

import (
	"slices"
	"strings"
)

// adminDeletions are the words before and after the name of an admin who deleted a message. The name may be absent.
var adminDeletions = [][2]string{
	{"Mensagem apagada por um admin", ""}, {"Mensagem apagada pelo admin", ""}, {"Mensagem apagada pela admin", ""}, {"Mensagem apagada por admin", ""},
	{"Esta mensagem foi apagada por um admin", ""}, {"Esta mensagem foi apagada pelo admin", ""},
	{"Essa mensagem foi apagada por um admin", ""}, {"Essa mensagem foi apagada pelo admin", ""},
	{"Esta mensagem foi apagada por um/a administrador/a,", ""}, {"Esta mensagem foi apagada por um/a administrador/a", ""},
	{"Esta mensagem foi apagada pelo/a administrador/a", ""},
	{"Você apagou esta mensagem como admin", ""}, {"Você apagou essa mensagem como admin", ""},
	{"This message was deleted by admin", ""}, {"This message was deleted by an admin", ""}, {"You deleted this message as admin", ""},
	{"Un admin", "eliminó este mensaje"}, {"El admin", "eliminó este mensaje"}, {"Eliminaste este mensaje como admin", ""},
	{"Este mensaje fue eliminado por el admin", ""}, {"Este mensaje fue eliminado por un admin", ""},
	{"Diese Nachricht wurde von Admin", "gelöscht"}, {"Diese Nachricht wurde von einem*einer Admin", "gelöscht"},
	{"Ce message a été supprimé par l'admin", ""}, {"Ce message a été supprimé par un ou une admin", ""},
	{"Questo messaggio è stato eliminato da un amministratore", ""}, {"Questo messaggio è stato eliminato dall'amministratore", ""},
}

// Behind WhatsApp's mark, a sentence with one of each of these is such a deletion in any wording, unless it asks or quotes.
var (
	deletionVerbs = []string{"apagada", "apagou", "deleted", "eliminó", "eliminado", "eliminaste"}
	deletedThings = []string{"mensagem", "message", "mensaje"}
)

// isAdminDeletion reports whether an admin deleted the message. Its label is still its author's.
func isAdminDeletion(body string, w writing) bool {
	if len(body) > maxPlaceholderBytes || !containsAny(body, []string{"admin", "Admin", "amministratore"}) {
		return false
	}
	text := strings.ReplaceAll(strings.TrimSuffix(cleanName(body), "."), "’", "'")
	if strings.Contains(text, "\n") {
		return false
	}
	if words := lowered(text); w.marked && containsAny(words, deletionVerbs) && containsAny(words, deletedThings) && !strings.ContainsAny(words, "?!<:\"“") {
		return true
	}
	return slices.ContainsFunc(adminDeletions, func(around [2]string) bool {
		name, opened := strings.CutPrefix(text, around[0])
		name, closed := strings.CutSuffix(name, around[1])
		name = strings.TrimPrefix(name, "istrador")
		return opened && closed && (w.marked || isAdminName(name, around[1] != ""))
	})
}

// isAdminName tells " Ana Lima" and " (você)" from the rest of a sentence that somebody typed.
func isAdminName(text string, betweenCommas bool) bool {
	if betweenCommas {
		text = strings.Trim(text, "., ")
	}
	if strings.ContainsAny(text, ",?!") {
		return false
	}
	if before, _, ok := cutParenthesis(text); ok && before == "" {
		return true
	}
	for word := range strings.FieldsSeq(text) {
		if startsLower(word) && !slices.Contains([]string{"de", "da", "dos", "das", "do", "e"}, word) {
			return false
		}
	}
	return true
}
