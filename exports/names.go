package exports

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/text"
)

// chatLabel is the start of the names of a chat's files, and is unique to the chat. It has nothing that the request removes.
// It is the chat's slug, followed by its ID if that alone would not tell it apart.
func (r Request) chatLabel(reader *archive.Reader, id domain.ChatID) (string, error) {
	chat, err := reader.Chat(string(id))
	if err != nil {
		return "", err
	}
	shown := chat
	if !r.Redact.IsZero() {
		redactor, err := r.Redact.redactor(reader, []domain.ChatID{id})
		if err != nil {
			return "", err
		}
		if shown = redactor.Chat(chat); redactor.IsPseudonym(shown.Name) {
			return slug(shown.Name), nil
		}
	}
	label := slug(shown.Name)
	shared, err := reader.MayHaveNamesake(chat.ID, func(name string) bool { return slug(name) == label })
	if shared || shown.Name != chat.Name { // other names may lose the same words
		label += "_" + string(shown.ID) // no slug has an underscore, so no name can imitate this
	}
	return label, err
}

// slug is made of plain letters and digits, whatever the chat is called.
func slug(name string) string {
	words := strings.FieldsFunc(text.Fold(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	joined := cmp.Or(strings.Join(words, "-"), "chat")
	return joined[:min(len(joined), 60)]
}

// label is the start of the names of a document's files. A dossier goes by its first chat.
func (r Request) label(reader *archive.Reader, chats []domain.ChatID) (string, error) {
	label, err := r.chatLabel(reader, chats[0])
	if len(chats) > 1 {
		label = "dossie_" + label
	}
	return label, err
}

// documentStem is the name, without its extension, of a document that is captured at a moment.
func (r Request) documentStem(reader *archive.Reader, chats []domain.ChatID, captured time.Time) (string, error) {
	label, err := r.label(reader, chats)
	return label + "_" + captured.In(reader.Zone()).Format(time.DateOnly), err
}

// volumeMark comes between the name of a document and the number of one of its volumes.
const volumeMark = "_vol"

// volumeStem is the name, without its extension, of one volume of a document.
func volumeStem(stem string, number int) string {
	return fmt.Sprintf("%s%s%03d", stem, volumeMark, number)
}
