package exports

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"wamcp/domain/store/archive"
	"wamcp/domain/text"
)

// chatLabel is the start of the names of a chat's files, and is unique to the chat.
// It is the chat's slug, followed by its ID if that alone would not tell it apart.
func chatLabel(r *archive.Reader, selector string) (string, error) {
	chat, err := r.LikelyChat(selector)
	if err != nil {
		return "", err
	}
	label := slug(chat.Name)
	shared, err := r.MayHaveNamesake(chat.ID, func(name string) bool { return slug(name) == label })
	if shared {
		label += "_" + string(chat.ID) // no slug has an underscore, so no name can imitate this
	}
	return label, err
}

// slug is made of plain letters and digits, whatever the chat is called.
func slug(name string) string {
	words := strings.FieldsFunc(text.Fold(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	joined := cmp.Or(strings.Join(words, "-"), "chat")
	return joined[:min(len(joined), 60)]
}

// documentStem is the name, without its extension, of a chat's document that is captured at a moment.
func documentStem(r *archive.Reader, selector string, captured time.Time) (string, error) {
	label, err := chatLabel(r, selector)
	return label + "_" + captured.In(r.Zone()).Format(time.DateOnly), err
}

// volumeMark comes between the name of a document and the number of one of its volumes.
const volumeMark = "_vol"

// volumeStem is the name, without its extension, of one volume of a document.
func volumeStem(stem string, number int) string {
	return fmt.Sprintf("%s%s%03d", stem, volumeMark, number)
}
