package wording

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"wamcp/domain"
)

// Marks lists what has happened to m, such as "forwarded · edited", or is "".
func (w Words) Marks(m domain.Message) string {
	pick := w.lang.Pick
	return Join(
		when(m.Forwarded, pick("encaminhada", "forwarded")),
		when(m.Edited, pick("editada", "edited")),
		when(m.Disappearing, pick("temporária", "disappearing")),
		when(m.SharedHistory, pick("repassada por outro participante", "passed on by another member")),
		when(m.Imported, pick("importada", "imported")),
		when(m.Truncated, pick("texto cortado", "text cut short")),
		when(m.TranscriptTruncated, pick("transcrição cortada", "transcript cut short")),
	)
}

// ReplyTo introduces a quote. Position is that of the original in the export, or 0 if it is not there.
func (w Words) ReplyTo(q domain.Quote, position int) string {
	heading := w.lang.Pick("Em resposta a ", "In reply to ") + cmp.Or(q.Sender, w.lang.Pick("uma mensagem", "a message"))
	return Join(heading, when(position > 0, w.Ordinal(position)))
}

// Unverified warns about a quote that only the replying sender vouches for.
func (w Words) Unverified() string {
	return w.lang.Pick("Citação não verificada: o trecho veio de quem respondeu.", "Unverified quote: the excerpt came from whoever replied.")
}

// Describe says in one line what m holds or lacks besides its text. It is "" for plain text.
func (w Words) Describe(m domain.Message) string {
	pick := w.lang.Pick
	if m.Missing {
		return pick("Mensagem ausente: chegou, mas não pôde ser decifrada", "Missing message: it arrived and could not be decrypted")
	}
	return Join(
		when(m.Deleted, pick("Mensagem apagada para todos", "Message deleted for everyone")),
		w.content(m),
		webPage(pick("Em resposta ao anúncio", "In answer to the ad"), m.Ad),
		webPage(pick("Prévia do link", "Link preview"), m.LinkPreview),
		when(m.ViewOnce, pick("visualização única: o conteúdo não é guardado", "view once: the content is not stored")),
	)
}

func (w Words) content(m domain.Message) string {
	pick := w.lang.Pick
	switch m.Type {
	case domain.ImageMessage:
		return w.media(pick("Foto", "Photo"), orZero(m.Media))
	case domain.VideoMessage:
		return w.media(pick("Vídeo", "Video"), orZero(m.Media))
	case domain.AudioMessage:
		return w.media(pick("Áudio", "Audio"), orZero(m.Media))
	case domain.DocumentMessage:
		return w.media(pick("Documento", "Document"), orZero(m.Media))
	case domain.StickerMessage:
		if pack := m.StickerPack; pack != nil {
			return Join(pick("Pacote de figurinhas", "Sticker pack"), pack.Name, pack.Publisher,
				when(pack.Stickers > 0, w.count(pack.Stickers, pick("figurinha", "sticker"), pick("figurinhas", "stickers"))))
		}
		return w.media(pick("Figurinha", "Sticker"), orZero(m.Media))
	case domain.LocationMessage:
		return w.location(m.Location)
	case domain.ContactMessage:
		return w.contacts(m.Contacts)
	case domain.PollMessage:
		return w.poll(orZero(m.Poll))
	case domain.EventMessage:
		return w.event(orZero(m.Event))
	case domain.PaymentMessage:
		return w.payment(orZero(m.Payment))
	case domain.CallMessage:
		return w.call(m.Call)
	case domain.UnsupportedMessage:
		if m.ViewOnce || m.Deleted {
			return ""
		}
		if m.Media != nil { // Android does not say what it left out of a chat's file
			return w.media(pick("Mídia", "Media"), *m.Media)
		}
		return Join(pick("Tipo de mensagem que esta cópia não exibe", "A kind of message that this copy cannot show"), m.Unsupported)
	}
	return ""
}

func webPage(kind string, page *domain.WebPage) string {
	if page == nil {
		return ""
	}
	return Join(kind, page.Title, page.Description, page.URL)
}

func (w Words) media(kind string, m domain.Media) string {
	if m.Voice {
		kind = w.lang.Pick("Mensagem de voz", "Voice message")
	}
	return Join(kind, m.Name, duration(m.Seconds), w.size(m.Bytes),
		when(m.Omitted, w.lang.Pick("não consta do arquivo importado", "not in the imported file")))
}

func (w Words) location(l *domain.Location) string {
	kind := w.lang.Pick("Localização", "Location")
	if l == nil {
		return kind
	}
	if l.Live {
		kind = w.lang.Pick("Localização em tempo real", "Live location")
	}
	return Join(kind, l.Name, l.Address, fmt.Sprintf("%.6f, %.6f", l.Latitude, l.Longitude))
}

func (w Words) contacts(cards []domain.ContactCard) string {
	parts := []string{w.lang.Pick("Contato", "Contact") + when(len(cards) > 1, "s")}
	for _, card := range cards {
		parts = append(parts, joinWith(": ", card.Name, strings.Join(card.Phones, ", ")))
	}
	return Join(parts...)
}

func (w Words) poll(p domain.Poll) string {
	pick := w.lang.Pick
	var added []string
	for _, option := range p.Options {
		if option.Added {
			added = append(added, option.Name)
		}
	}
	return Join(pick("Enquete", "Poll"), when(p.Multiple, pick("permite várias respostas", "several answers allowed")),
		when(len(added) > 0, pick("opções acrescentadas: ", "added options: ")+strings.Join(added, ", ")),
		when(p.UnreadableOptions > 0, w.count(p.UnreadableOptions, pick("opção ilegível", "unreadable option"), pick("opções ilegíveis", "unreadable options"))),
		when(p.UnreadableVotes > 0, w.count(p.UnreadableVotes, pick("voto ilegível", "unreadable vote"), pick("votos ilegíveis", "unreadable votes"))))
}

func (w Words) event(e domain.Event) string {
	pick := w.lang.Pick
	return Join(pick("Evento", "Event")+when(e.Cancelled, pick(" cancelado", " cancelled")),
		when(!e.Start.IsZero(), pick("início ", "starts ")+w.Moment(e.Start)),
		when(!e.End.IsZero(), pick("fim ", "ends ")+w.Moment(e.End)), e.Place,
		answered(e, domain.Going, pick("vão", "going")),
		answered(e, domain.Maybe, pick("talvez", "maybe")),
		answered(e, domain.NotGoing, pick("não vão", "not going")),
		when(e.UnreadableAnswers > 0, w.count(e.UnreadableAnswers, pick("resposta ilegível", "unreadable answer"), pick("respostas ilegíveis", "unreadable answers"))))
}

// answered names those who gave one answer to an event, or is "".
func answered(e domain.Event, attendance domain.Attendance, heading string) string {
	var names []string
	for _, answer := range e.Answers {
		if answer.Answer == attendance {
			names = append(names, answer.Name+when(answer.Guests > 0, " (+"+strconv.Itoa(answer.Guests)+")"))
		}
	}
	return when(len(names) > 0, heading+": "+strings.Join(names, ", "))
}

func (w Words) payment(p domain.Payment) string {
	pick := w.lang.Pick
	amount := when(p.Amount != "", joinWith(" ", p.Currency, w.decimal(p.Amount)))
	key := when(p.Key != "", joinWith(" ", pick("chave", "key"), p.KeyType)+": "+p.Key)
	return Join(pick("Dados de pagamento", "Payment details"), strings.ToUpper(p.Method), amount, p.StatusText(w.lang), p.Payee, key,
		pick("informados pelo remetente; não comprovam pagamento", "as stated by the sender; they do not show that money moved"))
}

func (w Words) call(c *domain.Call) string {
	pick := w.lang.Pick
	if c == nil {
		return pick("Chamada", "Call")
	}
	kind := pick("Chamada de voz", "Voice call")
	if c.Video {
		kind = pick("Chamada de vídeo", "Video call")
	}
	return Join(kind, when(c.Missed, pick("não atendida", "missed")), duration(c.Seconds))
}

func (w Words) size(bytes int64) string {
	switch {
	case bytes <= 0:
		return ""
	case bytes < 1000:
		return fmt.Sprintf("%d B", bytes)
	case bytes < 999_500:
		return fmt.Sprintf("%d kB", (bytes+500)/1000)
	}
	return w.decimal(strconv.FormatFloat(float64(bytes)/1e6, 'f', 1, 64)) + " MB"
}

func (w Words) decimal(number string) string {
	return strings.Replace(number, ".", w.lang.Pick(",", "."), 1)
}

// duration names its units, so that it is not read as a time of day.
func duration(seconds int) string {
	h, m, s := seconds/3600, seconds/60%60, seconds%60
	return joinWith(" ", when(h > 0, strconv.Itoa(h)+" h"), when(m > 0, strconv.Itoa(m)+" min"), when(s > 0, strconv.Itoa(s)+" s"))
}

func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}
