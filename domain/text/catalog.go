// Package text holds the rules for words: the catalogue of translations, and the cleaning of what others wrote.
package text

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"wamcp/domain"
)

// Message is wamcp's own wording in English, and its key in the catalogue. It is always a constant, so that a test
// can find it. What follows " ## " is not shown: it tells apart two uses that another language words differently.
type Message string

// The catalogue is a folder for each language besides English. Its files map a Message to its translation.
//
//go:embed pt
var catalog embed.FS

var portuguese = sync.OnceValue(func() map[Message]string { return load(domain.Portuguese) })

// T words a message in a language, which is Portuguese if empty. With args, the message is a format for [fmt.Sprintf].
func T(lang domain.Language, message Message, args ...any) string {
	format, found := "", false
	if lang != domain.English {
		format, found = portuguese()[message]
	}
	if !found {
		format, _, _ = strings.Cut(string(message), " ## ")
	}
	if len(args) == 0 {
		return format
	}
	return fmt.Sprintf(format, args...)
}

// load panics at a file that is not TOML, which the tests of this package would have refused.
func load(lang domain.Language) map[Message]string {
	translations := map[Message]string{}
	err := fs.WalkDir(catalog, string(lang), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := catalog.ReadFile(path)
		if err != nil {
			return err
		}
		return toml.Unmarshal(data, &translations)
	})
	if err != nil {
		panic(err)
	}
	return translations
}
