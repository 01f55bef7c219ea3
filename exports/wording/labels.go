package wording

// Labels are the fixed headings and sentences of an export.
type Labels struct {
	Title, Summary, Unnamed                        string
	Chat, Period, Timezone, CapturedAt, Messages   string
	StopReason, SyncedAt, SpeaksFor, Gaps, Imports string
	Participants, NoNumber, Reactions, Continued   string
	PerHour, PerDay, PerMonth, PerYear, Peak       string
	Volume, Originals, Transcripts                 string
	Account                                        string
	Members, SeeList, PreviousVolume, NextVolume   string
	// AttachedJSON tells the reader of a PDF what it holds besides its pages.
	AttachedJSON string
	// Origin says how the copy was made.
	Origin string
	// ChosenNames explains the mark before a name to a reader who has only the document.
	ChosenNames string
	// Transcript heads what a machine made of an attachment.
	Transcript string
	// MissingGlyphs explains the boxes that stand for characters without a font.
	MissingGlyphs string
	// Empty stands in for the messages of an export that has none.
	Empty string
	// EndsAfterCapture warns that the period had not ended when the copy was made.
	EndsAfterCapture string
	// End closes the messages, so that a missing last page shows.
	End string
}

// Labels returns the fixed words.
func (w Words) Labels() Labels {
	pick := w.lang.Pick
	return Labels{
		Title:        pick("Cópia de conversa do WhatsApp", "Copy of a WhatsApp conversation"),
		Summary:      pick("Resumo e cobertura", "Summary and coverage"),
		Unnamed:      pick("(sem nome)", "(no name)"),
		Chat:         pick("Conversa", "Chat"),
		Period:       pick("Período pedido", "Requested period"),
		Timezone:     pick("Fuso horário", "Time zone"),
		CapturedAt:   pick("Capturada em", "Captured at"),
		Messages:     pick("Conteúdo", "Contents"),
		StopReason:   pick("Condição de parada", "Stopping condition"),
		SyncedAt:     pick("Sincronizada até", "Synced up to"),
		SpeaksFor:    pick("Trecho abrangido", "Stretch covered"),
		Gaps:         pick("Lacunas", "Gaps"),
		Imports:      pick("Trechos importados de arquivo", "Stretches imported from files"),
		Participants: pick("Participantes", "Participants"),
		NoNumber:     pick("número não disponível", "number not available"),
		Reactions:    pick("Reações", "Reactions"),
		Continued:    pick("continuação", "continued"),
		PerHour:      pick("Mensagens por hora", "Messages per hour"),
		PerDay:       pick("Mensagens por dia", "Messages per day"),
		PerMonth:     pick("Mensagens por mês", "Messages per month"),
		PerYear:      pick("Mensagens por ano", "Messages per year"),
		Peak:         pick("máximo", "peak"),
		Origin: pick(
			"Este documento é uma cópia feita pelo wamcp, um aparelho conectado não oficial, e não foi emitido nem autenticado pelo WhatsApp.",
			"This document is a copy made by wamcp, an unofficial linked device, and was neither issued nor authenticated by WhatsApp."),
		ChosenNames:    pick("Um nome precedido de ~ não foi dado pelo titular da conta.", "A name that starts with ~ was not given by the account's owner."),
		AttachedJSON:   pick("Este PDF leva em anexo as mesmas mensagens, em JSON.", "This PDF has the same messages attached, as JSON."),
		Account:        pick("Copiada da conta", "Copied from account"),
		Members:        pick("Membros do grupo", "Group members"),
		SeeList:        pick("ver a lista no fim da página", "see the list at the end of the page"),
		PreviousVolume: pick("Volume anterior", "Previous volume"),
		NextVolume:     pick("Próximo volume", "Next volume"),
		Volume:         pick("Este volume", "This volume"),
		Originals:      pick("Anexos", "Attachments"),
		Transcripts:    pick("Transcrições", "Transcripts"),
		Transcript:     pick("Transcrição feita por máquina; pode conter erros", "Machine-made transcript; it may hold errors"),
		MissingGlyphs: pick(
			"Alguns caracteres aparecem como retângulos, por falta de fonte que os desenhe.",
			"Some characters show as boxes, for lack of a font that draws them."),
		Empty: pick("Esta cópia não contém nenhuma mensagem.", "This copy holds no messages."),
		EndsAfterCapture: pick(
			"O período ainda não havia terminado: nada posterior à captura consta aqui.",
			"The period had not ended yet: nothing later than the capture is here."),
		End: pick("Fim da cópia", "End of the copy"),
	}
}
