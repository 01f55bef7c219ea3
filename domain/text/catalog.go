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
// Its folder "errors" is for [Translate].
//
//go:embed pt
var catalog embed.FS

var portuguese = sync.OnceValue(func() map[Message]string { return load[Message]("pt") })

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

// load reads the files of one folder. It panics at a file that is not TOML, which the tests of this package would have refused.
func load[Key ~string](folder string) map[Key]string {
	translations := map[Key]string{}
	paths, _ := fs.Glob(catalog, folder+"/*.toml") // the pattern is sound
	for _, path := range paths {
		data, err := catalog.ReadFile(path)
		if err == nil {
			err = toml.Unmarshal(data, &translations)
		}
		if err != nil {
			panic(fmt.Errorf("%s: %w", path, err))
		}
	}
	return translations
}
