package chatfile

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"wamcp/domain"
)

// maxMarkerBytes is longer than any marker.
const maxMarkerBytes = 64

// marker is the wordings, all with one meaning, that an export puts in the place of something that is not text.
type marker struct {
	words []string
	// portuguese marks words that no other language shares.
	portuguese bool
	kind       domain.MessageType
	voice      bool
	byOwner    bool
}

var editedMarkers = []marker{
	{portuguese: true, words: []string{"Mensagem editada", "Esta mensagem foi editada"}},
	{words: []string{"This message was edited", "Se editó este mensaje"}},
	{words: []string{"Diese Nachricht wurde bearbeitet", "Ce message a été modifié", "Questo messaggio è stato modificato"}},
}

var deletedMarkers = []marker{
	{portuguese: true, words: []string{"Mensagem apagada", "Esta mensagem foi apagada", "Essa mensagem foi apagada"}},
	{portuguese: true, byOwner: true, words: []string{"Você apagou esta mensagem", "Você apagou essa mensagem"}},
	{words: []string{"This message was deleted", "Se eliminó este mensaje", "Este mensaje fue eliminado"}},
	{byOwner: true, words: []string{"You deleted this message", "Eliminaste este mensaje"}},
	{words: []string{"Diese Nachricht wurde gelöscht", "Ce message a été supprimé", "Questo messaggio è stato eliminato"}},
	{byOwner: true, words: []string{"Du hast diese Nachricht gelöscht", "Vous avez supprimé ce message", "Hai eliminato questo messaggio"}},
}

// attachedNotes go in parentheses, on Android.
var attachedNotes = []marker{
	{portuguese: true, words: []string{"arquivo anexado", "ficheiro anexado"}},
	{words: []string{"file attached", "archivo adjunto", "Datei angehängt", "fichier joint", "file allegato", "bestand bijgevoegd", "file terlampir"}},
}

// attachedTags go in angle brackets, on iOS.
var attachedTags = []marker{
	{portuguese: true, words: []string{"anexado", "anexo"}},
	{words: []string{"attached", "adjunto"}},
}

var omittedMarkers = []marker{
	{kind: domain.UnsupportedMessage, portuguese: true, words: []string{"Mídia oculta", "Mídia omitida", "Arquivo de mídia oculto"}},
	{kind: domain.VideoMessage, words: []string{
		"Nota de vídeo omitida", "vídeo omitido", "GIF omitido", "video omitted", "video note omitted",
		"video message omitted", "GIF omitted", "video omitido", "GIF omitida",
	}},
	{kind: domain.ImageMessage, portuguese: true, words: []string{"imagem ocultada", "imagem omitida"}},
	{kind: domain.AudioMessage, portuguese: true, words: []string{"áudio ocultado", "áudio omitido"}},
	{kind: domain.AudioMessage, voice: true, portuguese: true, words: []string{"mensagem de voz omitida"}},
	{kind: domain.VideoMessage, portuguese: true, words: []string{"vídeo ocultado"}},
	{kind: domain.StickerMessage, portuguese: true, words: []string{"figurinha omitida"}},
	{kind: domain.DocumentMessage, words: []string{"documento omitido", "document omitted"}},
	{kind: domain.ContactMessage, portuguese: true, words: []string{"Cartão do contato omitido"}},
	{kind: domain.UnsupportedMessage, words: []string{
		"Media omitted", "Multimedia omitido", "Medien ausgeschlossen", "Médias omis", "Media omessi", "Media weggelaten", "Media tidak disertakan",
	}},
	{kind: domain.ImageMessage, words: []string{"image omitted", "imagen omitida"}},
	{kind: domain.AudioMessage, words: []string{"audio omitted", "audio omitido"}},
	{kind: domain.AudioMessage, voice: true, words: []string{"voice message omitted"}},
	{kind: domain.StickerMessage, words: []string{"sticker omitted", "sticker omitido"}},
	{kind: domain.ContactMessage, words: []string{"Contact card omitted", "Tarjeta de contacto omitida"}},

	// German, French and Italian, on iOS.
	{kind: domain.ImageMessage, words: []string{"Bild weggelassen", "image absente", "immagine omessa"}},
	{kind: domain.VideoMessage, words: []string{"Video weggelassen", "GIF weggelassen", "vidéo absente", "GIF retiré", "video omesso", "GIF esclusa"}},
	{kind: domain.AudioMessage, words: []string{"Audio weggelassen", "audio omis", "audio omesso"}},
	{kind: domain.StickerMessage, words: []string{"Sticker weggelassen", "sticker omis", "sticker non incluso"}},
	{kind: domain.DocumentMessage, words: []string{"Dokument weggelassen", "document omis", "documento omesso"}},
}

var (
	pollMarkers     = []marker{{portuguese: true, words: []string{"ENQUETE:"}}, {words: []string{"POLL:", "ENCUESTA:"}}}
	optionMarkers   = []marker{{words: []string{"OPÇÃO", "OPTION", "OPCIÓN"}}}
	locationMarkers = []marker{{portuguese: true, words: []string{"localização"}}, {words: []string{"location", "ubicación", "Standort", "position", "posizione", "locatie"}}}
	eventMarkers    = []marker{{words: []string{"EVENTO", "EVENT", "EREIGNIS", "ÉVÉNEMENT"}}}

	liveLocationMarkers = []marker{
		{portuguese: true, words: []string{"localização em tempo real compartilhada"}},
		{words: []string{"live location shared", "ubicación en tiempo real compartida"}},
	}
)

// match finds the marker that is the whole of text, apart from case, the form of its accents, blanks around it and a final period.
// It notes what the wording shows about the file.
func (e *parsedEntry) match(markers []marker, text string) (marker, bool) {
	text = strings.TrimSuffix(trim(text), ".")
	if len(text) > maxMarkerBytes {
		return marker{}, false
	}
	text = composed(text)
	for i := range markers {
		if m := &markers[i]; hasWording(m.words, text) {
			e.portuguese = e.portuguese || m.portuguese
			e.byOwner = e.byOwner || m.byOwner
			return *m, true
		}
	}
	return marker{}, false
}

// hasWording ignores case. It compares lengths first, which rules out nearly every message.
func hasWording(wordings []string, text string) bool {
	return slices.ContainsFunc(wordings, func(w string) bool { return len(w) == len(text) && strings.EqualFold(w, text) })
}

// composed returns the NFC form of a text that has a combining accent. All those of markers start with the same byte.
func composed(text string) string {
	if strings.IndexByte(text, "\u0301"[0]) < 0 {
		return text
	}
	return norm.NFC.String(text)
}
