package chatfile

import "strings"

// noticePhrase is wordings by which one sort of notice is known. A "^" ties one to the start, a "$" to the end.
type noticePhrase struct {
	words      []string
	portuguese bool
	// group marks what only happens in groups.
	group bool
	// ambiguous marks words that also occur in names and in what people write.
	ambiguous bool
	// encryption marks the notice about encryption, which iOS labels with the chat's name.
	encryption bool
	// namesGroup marks a notice that ends with the group's name in quotes.
	namesGroup bool
}

// noticePhrases is in lower case and tried in order, with the ambiguous words last.
var noticePhrases = []noticePhrase{
	{portuguese: true, encryption: true, words: []string{
		"^as mensagens e ligações são protegidas", "^as mensagens e as ligações são protegidas",
		"^as mensagens e as chamadas são",
	}},
	{portuguese: true, group: true, namesGroup: true, words: []string{
		" criou o grupo", " criou este grupo", " mudou o nome do grupo", " mudou o assunto",
	}},
	{portuguese: true, group: true, words: []string{
		" mudou a imagem d", " apagou a imagem d", " mudou a descrição do grupo", " mudou as configurações d",
		" entrou usando o link", " foi adicionado(a)", " adicionou você", " grupo na comunidade", "^você adicionou ",
		"^você removeu ", "^agora você é um admin", "^agora você é admin", "^você não é mais admin", "^você não é mais um admin", "^você saiu$",
		" removeu você$", " entrou pela comunidade", " pediu para entrar", " redefiniu o link", " aprovação de admins", " admin da comunidade",
		"^você foi adicionad", "^você entrou ", " criou a comunidade",
	}},
	{portuguese: true, words: []string{
		"^seu código de segurança com ", " as mensagens temporárias", " das mensagens temporárias",
		" fixou uma mensagem", " mudou seu número de telefone", " está na sua lista de contatos",
		"bloqueou esse contato", "bloqueou este contato", "bloqueou essa empresa", "bloqueou esta empresa", "bloqueou essa pessoa", "bloqueou esta pessoa",
		"^esta conversa é com uma conta comercial",
		"^esta empresa usa um serviço seguro", "^esta empresa agora usa ", "^esta empresa trabalha com ", "^esta conta comercial ",
		"^você iniciou uma ligação", "^você iniciou uma chamada", " a privacidade avançada", " mudou o número de telefone", " é um contato$",
		"^somente as mensagens que mencionam ", "^seu código de segurança mudou",
	}},

	{encryption: true, words: []string{"^messages and calls are end-to-end encrypted"}},
	{encryption: true, group: true, words: []string{"^messages to this group are now secured"}},
	{encryption: true, words: []string{"^messages to this chat and calls are now secured"}},
	{group: true, namesGroup: true, words: []string{
		" created group", " created this group", " created the group", " changed the subject", " changed the group name",
	}},
	{group: true, words: []string{
		" changed the group description", " this group's ", " joined using ", " joined from the community",
		" group in the community", " added you", "^you added ", "^you removed ", "^you were added",
		"^you're now an admin", "^you're no longer an admin", "^you left$", " removed you$", " requested to join", " admin approval to join",
		" a community admin", " created community", " created the community", " changed the community", " changed the settings so ",
	}},
	{words: []string{
		"^your security code with ", " disappearing messages", "^disappearing messages were turned ",
		" the message timer", " pinned a message", " changed their phone number", " is a contact$",
		"blocked this contact", "blocked this business", "blocked this person", "^this chat is with a business account", "^this business uses ",
		"^this business works with ", "^this business is now ", "^this business account ", "^this chat has added privacy", " advanced chat privacy",
		"^you started a call", "^you started a video call", "^you started a voice ", "^only messages that mention ",
	}},

	{encryption: true, words: []string{"^los mensajes y las llamadas están cifrados"}},
	{group: true, namesGroup: true, words: []string{
		" creó el grupo", "^creaste el grupo", " cambió el asunto", " cambió el nombre del grupo",
	}},
	{group: true, words: []string{
		" cambió la descripción del grupo", "cono de este grupo", " imagen de este grupo", " se unió usando el enlace",
		" te añadió", " te agregó", "^ahora eres admin", "^ya no eres admin", "^cambiaste la descripción del grupo", "^cambiaste el nombre del grupo",
		"^cambiaste el asunto", "^añadiste a ", "^eliminaste a ", "^saliste del grupo", "^te uniste ", "^se te añadió", " te eliminó$",
		" solicitó unirse", " los ajustes de este grupo", " se unió desde la comunidad",
	}},
	{words: []string{
		"tu código de seguridad con ", " los mensajes temporales", " fijó un mensaje", " cambió su número de teléfono",
		" es un contacto$", "^fijaste un mensaje", "bloqueaste a este contacto", "bloqueaste a esta ",
		"^esta empresa usa un servicio", "^este chat es con una cuenta de empresa",
		" la privacidad avanzada", "^iniciaste una llamada", "^iniciaste una videollamada", "^solo los mensajes que mencion",
	}},

	{portuguese: true, group: true, ambiguous: true, words: []string{" adicionou ", " removeu ", " saiu$"}},
	{group: true, ambiguous: true, words: []string{
		" added ", " was added$", " removed ", " left$", " agregó a ", " añadió a ", " eliminó a ", " salió$",
		" salió del grupo$",
	}},
}

// findNotice looks in text for the wording of a notice. If there is none, the result has no words.
func findNotice(text string) noticePhrase {
	text = "^" + lowered(text) + "$"
	for _, phrase := range noticePhrases {
		if containsAny(text, phrase.words) {
			return phrase
		}
	}
	return noticePhrase{}
}

// lastQuoted gives the quotation that ends a notice, or "".
func lastQuoted(text string) string {
	for _, quote := range [...][2]string{{` "`, `"`}, {"“", "”"}} {
		if _, inside, ok := cutEnclosed(strings.TrimSuffix(text, "."), quote[0], quote[1]); ok {
			return inside
		}
	}
	return ""
}
