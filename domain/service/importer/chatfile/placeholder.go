package chatfile

import (
	"slices"
	"strings"

	"wamcp/domain"
)

// maxPlaceholderBytes is longer than any placeholder.
const maxPlaceholderBytes = 240

// A placeholder is the sentences that WhatsApp shows in the place of a message. All are in lower case.
type placeholder struct {
	// openings are the ways in which the first sentence starts.
	openings []string
	// sequels are words of the second sentence, which tell a placeholder without its mark from what a person types.
	sequels []string
}

var (
	viewOncePlaceholder = placeholder{
		openings: []string{"você recebeu um", "você enviou um", "recebeu um", "enviou um", "you received a", "you sent a", "recibiste un", "enviaste un"},
		sequels:  []string{"no seu celular", "no celular", "no seu telemóvel", "on your phone", "en tu teléfono", "en el teléfono"},
	}
	waitingPlaceholder = placeholder{
		openings: []string{
			"aguardando mensagem", "aguardando esta mensagem", "aguardando essa mensagem", "a aguardar por esta mensagem", "a aguardar esta mensagem",
			"waiting for this message", "esperando el mensaje", "esperando este mensaje", "esperando mensaje",
		},
		sequels: []string{"pode levar", "pode demorar", "may take a while", "check your phone", "puede tomar", "puede tardar", "puede demorar"},
	}
	unshownPlaceholder = placeholder{
		openings: []string{
			"não é possível exibir es", "não é possível mostrar es", "não foi possível carregar a mensagem", "esta mensagem não pode ser",
			"essa mensagem não pode ser", "você recebeu uma mensagem", "você recebeu um código", "você recebeu uma senha",
			"this message can't be displayed", "this message couldn't load", "you received a message", "you received a one-time passcode",
			"no se puede mostrar este mensaje", "no se pudo cargar este mensaje", "recibiste un mensaje", "recibiste un código",
		},
		sequels: []string{
			"abra o whatsapp", "abra a mensagem no", "atualize o whatsapp", "dispositivo principal",
			"open whatsapp on your phone", "open the message on your phone", "update whatsapp", "primary device",
			"abre whatsapp en tu", "abre el mensaje en tu", "actualiza whatsapp",
		},
	}
)

// outdatedWords are in every wording of "your version of WhatsApp doesn't support it".
var outdatedWords = []string{"sua versão do whatsapp", "your version of whatsapp", "tu versión de whatsapp"}

var viewOnceWords = []string{"visualização única", "view once", "visualización única", "ver una vez"}

// viewOnceKinds is tried in order.
var viewOnceKinds = []struct {
	kind  domain.MessageType
	words []string
}{
	{domain.ImageMessage, []string{"foto", "photo", "image"}},
	{domain.VideoMessage, []string{"vídeo", "video"}},
	{domain.AudioMessage, []string{"voz", "voice", "áudio", "audio"}},
}

func (p placeholder) fits(first, second string) bool {
	return startsWithAny(first, p.openings) && containsAny(second, p.sequels)
}

// readPlaceholder finds the words that stand for a message which the phone could not, or may not, export.
func (e *parsedEntry) readPlaceholder(body string, w writing) bool {
	body = trim(body)
	if len(body) > maxPlaceholderBytes || strings.ContainsAny(body, "\n?") {
		return false
	}
	if before, tag, ok := cutTag(body); ok && before == "" {
		// Android's "<View once voice message omitted>".
		tag = lowered(tag)
		return containsAny(tag, []string{"omit", "ocult"}) && e.readViewOnce(tag)
	}
	if !w.marked && !strings.Contains(body, ". ") {
		// Android leaves out the second sentence of this one.
		if w.android && (body == "Waiting for this message" || body == "Aguardando esta mensagem" || body == "Esperando este mensaje") {
			e.Type, e.Missing = domain.UnsupportedMessage, true
		}
		return e.Missing
	}
	first, second, _ := strings.Cut(lowered(body), ". ")
	isViewOnce := viewOncePlaceholder.fits(first, second) ||
		w.marked && (startsWithAny(first, viewOncePlaceholder.openings) || second == "" && strings.Contains(first, " omit"))
	switch {
	case isViewOnce && e.readViewOnce(first):
	case slices.Contains(waitingPlaceholder.openings, first) && (w.marked || waitingPlaceholder.fits(first, second)):
		e.Type, e.Missing = domain.UnsupportedMessage, true
	case unshownPlaceholder.fits(first, second) && (w.marked || !w.android), w.marked && containsAny(first, outdatedWords):
		e.Type, e.Details.Unsupported = domain.UnsupportedMessage, "unknown"
	default:
		return false
	}
	return true
}

func (e *parsedEntry) readViewOnce(words string) bool {
	if !containsAny(words, viewOnceWords) {
		return false
	}
	e.Type, e.Details.ViewOnce = domain.UnsupportedMessage, true
	for _, known := range viewOnceKinds {
		if containsAny(words, known.words) {
			e.Type = known.kind
			break
		}
	}
	return true
}
