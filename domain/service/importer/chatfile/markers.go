package chatfile

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"wamcp/domain"
)

// maxMarkerBytes is longer than any marker.
const maxMarkerBytes = 64

// marker is wording that an export puts in the place of something that is not text.
type marker struct {
	words string
	// portuguese marks words that no other language shares.
	portuguese bool
	kind       domain.MessageType
	voice      bool
	byOwner    bool
}

var editedMarkers = []marker{
	{words: "Mensagem editada", portuguese: true},
	{words: "Esta mensagem foi editada", portuguese: true},
	{words: "This message was edited"},
	{words: "Se editó este mensaje"},
}

var deletedMarkers = []marker{
	{words: "Mensagem apagada", portuguese: true},
	{words: "Esta mensagem foi apagada", portuguese: true},
	{words: "Essa mensagem foi apagada", portuguese: true},
	{words: "Você apagou esta mensagem", portuguese: true, byOwner: true},
	{words: "Você apagou essa mensagem", portuguese: true, byOwner: true},
	{words: "This message was deleted"},
	{words: "You deleted this message", byOwner: true},
	{words: "Se eliminó este mensaje"},
	{words: "Este mensaje fue eliminado"},
	{words: "Eliminaste este mensaje", byOwner: true},
}

// attachedNotes go in parentheses, on Android.
var attachedNotes = []marker{
	{words: "arquivo anexado", portuguese: true},
	{words: "ficheiro anexado", portuguese: true},
	{words: "file attached"},
	{words: "archivo adjunto"},
}

// attachedTags go in angle brackets, on iOS.
var attachedTags = []marker{
	{words: "anexado", portuguese: true},
	{words: "anexo", portuguese: true},
	{words: "attached"},
	{words: "adjunto"},
}

var omittedMarkers = []marker{
	{words: "Mídia oculta", kind: domain.UnsupportedMessage, portuguese: true},
	{words: "Mídia omitida", kind: domain.UnsupportedMessage, portuguese: true},
	{words: "Nota de vídeo omitida", kind: domain.VideoMessage},
	{words: "Arquivo de mídia oculto", kind: domain.UnsupportedMessage, portuguese: true},
	{words: "imagem ocultada", kind: domain.ImageMessage, portuguese: true},
	{words: "imagem omitida", kind: domain.ImageMessage, portuguese: true},
	{words: "áudio ocultado", kind: domain.AudioMessage, portuguese: true},
	{words: "áudio omitido", kind: domain.AudioMessage, portuguese: true},
	{words: "mensagem de voz omitida", kind: domain.AudioMessage, voice: true, portuguese: true},
	{words: "vídeo ocultado", kind: domain.VideoMessage, portuguese: true},
	{words: "vídeo omitido", kind: domain.VideoMessage},
	{words: "figurinha omitida", kind: domain.StickerMessage, portuguese: true},
	{words: "GIF omitido", kind: domain.VideoMessage},
	{words: "documento omitido", kind: domain.DocumentMessage},
	{words: "Cartão do contato omitido", kind: domain.ContactMessage, portuguese: true},

	{words: "Media omitted", kind: domain.UnsupportedMessage},
	{words: "image omitted", kind: domain.ImageMessage},
	{words: "audio omitted", kind: domain.AudioMessage},
	{words: "voice message omitted", kind: domain.AudioMessage, voice: true},
	{words: "video omitted", kind: domain.VideoMessage},
	{words: "video note omitted", kind: domain.VideoMessage},
	{words: "video message omitted", kind: domain.VideoMessage},
	{words: "sticker omitted", kind: domain.StickerMessage},
	{words: "GIF omitted", kind: domain.VideoMessage},
	{words: "document omitted", kind: domain.DocumentMessage},
	{words: "Contact card omitted", kind: domain.ContactMessage},

	{words: "Multimedia omitido", kind: domain.UnsupportedMessage},
	{words: "imagen omitida", kind: domain.ImageMessage},
	{words: "audio omitido", kind: domain.AudioMessage},
	{words: "video omitido", kind: domain.VideoMessage},
	{words: "sticker omitido", kind: domain.StickerMessage},
	{words: "GIF omitida", kind: domain.VideoMessage},
	{words: "Tarjeta de contacto omitida", kind: domain.ContactMessage},
}

var (
	pollMarkers     = []marker{{words: "ENQUETE:", portuguese: true}, {words: "POLL:"}, {words: "ENCUESTA:"}}
	optionMarkers   = []marker{{words: "OPÇÃO"}, {words: "OPTION"}, {words: "OPCIÓN"}}
	locationMarkers = []marker{{words: "localização", portuguese: true}, {words: "location"}, {words: "ubicación"}}

	liveLocationMarkers = []marker{
		{words: "localização em tempo real compartilhada", portuguese: true},
		{words: "live location shared"},
		{words: "ubicación en tiempo real compartida"},
	}
)

// findMarker matches the whole of text, apart from case, the form of its accents, blanks around it and a final period.
func findMarker(markers []marker, text string) (marker, bool) {
	text = strings.TrimSuffix(trim(text), ".")
	if len(text) > maxMarkerBytes {
		return marker{}, false
	}
	text = composed(text)
	for i := range markers {
		if words := markers[i].words; len(words) == len(text) && strings.EqualFold(words, text) {
			return markers[i], true
		}
	}
	return marker{}, false
}

// composed returns the NFC form of a text that has a combining accent. All those of markers start with the same byte.
func composed(text string) string {
	if strings.IndexByte(text, "\u0301"[0]) < 0 {
		return text
	}
	return norm.NFC.String(text)
}

// match is findMarker, and notes what the wording shows about the file.
func (e *parsedEntry) match(markers []marker, text string) (marker, bool) {
	m, ok := findMarker(markers, text)
	e.portuguese = e.portuguese || m.portuguese
	e.byOwner = e.byOwner || m.byOwner
	return m, ok
}
