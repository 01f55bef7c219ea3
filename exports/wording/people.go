package wording

import "wamcp/domain"

// Chat says what kind of chat c is, with its number if it has one.
func (w Words) Chat(c domain.Chat) string {
	pick := w.lang.Pick
	kind := pick("conversa individual", "direct chat")
	switch c.Kind {
	case domain.GroupChat:
		kind = pick("grupo", "group")
	case domain.ChannelChat:
		kind = pick("canal", "channel")
	case domain.StatusChat:
		kind = pick("atualizações de status", "status updates")
	}
	return Join(kind, c.Phone, when(c.Imported, pick("importada de arquivo", "imported from a file")))
}

// Standing says what p is in the chat, and whose word p's name is if not the owner's.
func (w Words) Standing(p domain.Participant) string {
	pick := w.lang.Pick
	selfNamed := p.NameSource == domain.ChosenName || p.NameSource == domain.BusinessName
	return Join(
		when(p.IsMe, pick("titular da conta", "account owner")),
		when(p.Admin, "admin"),
		when(p.Former, pick("não participa mais", "no longer a member")),
		when(selfNamed && !p.IsMe, pick("nome autodeclarado", "self-chosen name")),
		when(p.NameSource == domain.FileName, pick("nome do arquivo importado", "name from the imported file")),
	)
}
