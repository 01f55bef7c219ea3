package chatfile

import "strings"

// noticePhrase is wording by which a notice is known. A "^" ties it to the start, a "$" to the end.
type noticePhrase struct {
	words      string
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

// noticePhrases is in lower case, with the ambiguous words last.
var noticePhrases = []noticePhrase{
	{words: "^as mensagens e ligações são protegidas", portuguese: true, encryption: true},
	{words: "^as mensagens e as ligações são protegidas", portuguese: true, encryption: true},
	{words: "^as mensagens e as chamadas são", portuguese: true, encryption: true},
	{words: " criou o grupo", portuguese: true, group: true, namesGroup: true},
	{words: " criou este grupo", portuguese: true, group: true, namesGroup: true},
	{words: " mudou o nome do grupo", portuguese: true, group: true, namesGroup: true},
	{words: " mudou o assunto", portuguese: true, group: true, namesGroup: true},
	{words: " mudou a imagem d", portuguese: true, group: true},
	{words: " apagou a imagem d", portuguese: true, group: true},
	{words: " mudou a descrição do grupo", portuguese: true, group: true},
	{words: " mudou as configurações d", portuguese: true, group: true},
	{words: " entrou usando o link", portuguese: true, group: true},
	{words: " foi adicionado(a)", portuguese: true, group: true},
	{words: " adicionou você", portuguese: true, group: true},
	{words: " grupo na comunidade", portuguese: true, group: true},
	{words: "^você adicionou ", portuguese: true, group: true},
	{words: "^você removeu ", portuguese: true, group: true},
	{words: "^agora você é um admin", portuguese: true, group: true},
	{words: "^seu código de segurança com ", portuguese: true},
	{words: " as mensagens temporárias", portuguese: true},
	{words: " das mensagens temporárias", portuguese: true},
	{words: " fixou uma mensagem", portuguese: true},
	{words: " mudou seu número de telefone", portuguese: true},
	{words: " está na sua lista de contatos", portuguese: true},
	{words: "bloqueou esse contato", portuguese: true},
	{words: "bloqueou este contato", portuguese: true},
	{words: "^esta conversa é com uma conta comercial", portuguese: true},
	{words: "^esta empresa usa um serviço seguro", portuguese: true},

	{words: "^messages and calls are end-to-end encrypted", encryption: true},
	{words: "^messages to this group are now secured", encryption: true, group: true},
	{words: "^messages to this chat and calls are now secured", encryption: true},
	{words: " created group", group: true, namesGroup: true},
	{words: " created this group", group: true, namesGroup: true},
	{words: " created the group", group: true, namesGroup: true},
	{words: " changed the subject", group: true, namesGroup: true},
	{words: " changed the group name", group: true, namesGroup: true},
	{words: " changed the group description", group: true},
	{words: " this group's ", group: true},
	{words: " joined using ", group: true},
	{words: " joined from the community", group: true},
	{words: " group in the community", group: true},
	{words: " added you", group: true},
	{words: "^you added ", group: true},
	{words: "^you removed ", group: true},
	{words: "^you were added", group: true},
	{words: "^you're now an admin", group: true},
	{words: "^you're no longer an admin", group: true},
	{words: "^your security code with "},
	{words: " disappearing messages"},
	{words: "^disappearing messages were turned "},
	{words: " the message timer"},
	{words: " pinned a message"},
	{words: " changed their phone number"},
	{words: " is a contact$"},
	{words: "blocked this contact"},
	{words: "^this chat is with a business account"},
	{words: "^this business uses "},
	{words: "^this business works with "},

	{words: "^los mensajes y las llamadas están cifrados", encryption: true},
	{words: " creó el grupo", group: true, namesGroup: true},
	{words: "^creaste el grupo", group: true, namesGroup: true},
	{words: " cambió el asunto", group: true, namesGroup: true},
	{words: " cambió el nombre del grupo", group: true, namesGroup: true},
	{words: " cambió la descripción del grupo", group: true},
	{words: "cono de este grupo", group: true},
	{words: " imagen de este grupo", group: true},
	{words: " se unió usando el enlace", group: true},
	{words: " te añadió", group: true},
	{words: " te agregó", group: true},
	{words: "tu código de seguridad con "},
	{words: " los mensajes temporales"},
	{words: " fijó un mensaje"},
	{words: " cambió su número de teléfono"},
	{words: " es un contacto$"},

	{words: " adicionou ", portuguese: true, group: true, ambiguous: true},
	{words: " removeu ", portuguese: true, group: true, ambiguous: true},
	{words: " saiu$", portuguese: true, group: true, ambiguous: true},
	{words: " added ", group: true, ambiguous: true},
	{words: " was added$", group: true, ambiguous: true},
	{words: " removed ", group: true, ambiguous: true},
	{words: " left$", group: true, ambiguous: true},
	{words: " agregó a ", group: true, ambiguous: true},
	{words: " añadió a ", group: true, ambiguous: true},
	{words: " eliminó a ", group: true, ambiguous: true},
	{words: " salió$", group: true, ambiguous: true},
	{words: " salió del grupo$", group: true, ambiguous: true},
}

// findNotice looks in clean text for the wording of a notice.
func findNotice(text string) (noticePhrase, bool) {
	text = "^" + strings.ReplaceAll(strings.ToLower(strings.TrimSuffix(text, ".")), "’", "'") + "$"
	for _, phrase := range noticePhrases {
		if strings.Contains(text, phrase.words) {
			return phrase, true
		}
	}
	return noticePhrase{}, false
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
