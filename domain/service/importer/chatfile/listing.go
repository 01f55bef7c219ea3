package chatfile

import (
	"cmp"
	"context"
	"io"
	"path"
	"strings"
	"unicode/utf8"

	"wamcp/domain/store/files"
)

const (
	iosTextName = "_chat.txt"
	webTextName = "chat.txt"
)

// knownTitlePrefixes are what phones put before the chat's name, in the name of an export, in the languages whose markers are known.
var knownTitlePrefixes = []string{"Conversa do WhatsApp com ", "Conversa no WhatsApp com ", "WhatsApp Chat with ", "Chat de WhatsApp con "}

// titlePrefixes adds that of iOS, which is the same in every language, and those of other languages.
var titlePrefixes = append([]string{"WhatsApp Chat - ", "WhatsApp-Chat mit ", "WhatsApp Chat mit "}, knownTitlePrefixes...)

func isKnownTitle(title string) bool { return startsWithAny(title, knownTitlePrefixes) }

// listing has the names of the files in a zip or a folder.
type listing struct {
	kind  string
	title string
	files []string // paths, with slashes
}

// How strongly its name says that a text file is the chat and not an attachment, best first.
const (
	namedAsListing = iota
	namedByIOS
	namedAsExport
	otherName
)

// findChat picks the chat's text: by name if that is enough, and otherwise by content.
func (c listing) findChat(ctx context.Context, open func(string) (io.ReadCloser, error)) (string, error) {
	best := c.likeliestTexts()
	if len(best) == 1 {
		return best[0], nil
	}
	var chat string
	for _, name := range best {
		switch ok, err := startsAsExport(ctx, open, name); {
		case err != nil:
			return "", err
		case ok && chat != "":
			return "", refuse("the %s holds more than one chat", c.kind).
				WithHint("Import one chat at a time: give the path of its .txt file, unzipped.")
		case ok:
			chat = name
		}
	}
	if chat == "" {
		return "", refuse("the %s holds no chat: there is no .txt file of messages in it", c.kind).WithHint(exportHint)
	}
	return chat, nil
}

// likeliestTexts returns the text files of the best rank that there is.
func (c listing) likeliestTexts() []string {
	var byRank [otherName + 1][]string
	best := otherName
	for _, name := range c.files {
		// A Mac stores each file's attributes under the same name with "._" before it.
		if base := path.Base(name); strings.EqualFold(path.Ext(base), ".txt") && !strings.HasPrefix(base, "._") {
			rank := c.rank(base)
			byRank[rank] = append(byRank[rank], name)
			best = min(best, rank)
		}
	}
	return byRank[best]
}

func (c listing) rank(base string) int {
	switch name := nameInTitle(base); {
	case name != "" && name == nameInTitle(c.title):
		return namedAsListing
	case base == iosTextName:
		return namedByIOS
	case name != "", base == webTextName:
		return namedAsExport
	}
	return otherName
}

func startsAsExport(ctx context.Context, open func(string) (io.ReadCloser, error), name string) (bool, error) {
	text, err := open(name)
	if err != nil {
		return false, err
	}
	defer text.Close()
	scan := newScanner(files.WithContext(ctx, text))
	return scan.findFirstHeader(), scan.lines.readFailure()
}

// chatName prefers the innermost name, which is the least likely to have been changed.
func (c listing) chatName(text string) string {
	dir, base := path.Base(path.Dir(text)), path.Base(text)
	name := cmp.Or(nameInTitle(base), nameInTitle(dir), nameInTitle(c.title))
	switch {
	case name != "" || base != webTextName:
		return name
	case dir != ".":
		// The web names its export after the chat, with nothing before it.
		return stem(dir)
	}
	return stem(c.title)
}

// nameInTitle finds the chat's name in the name that a phone gave to a file or folder.
func nameInTitle(title string) string {
	if !utf8.ValidString(title) {
		return ""
	}
	title = stem(title)
	for _, prefix := range titlePrefixes {
		if len(title) >= len(prefix) && strings.EqualFold(title[:len(prefix)], prefix) {
			return title[len(prefix):]
		}
	}
	return ""
}

// stem drops the extension, and the " (1)" that a second download gets.
func stem(title string) string {
	for _, extension := range []string{".zip", ".txt"} {
		if start := len(title) - len(extension); start >= 0 && strings.EqualFold(title[start:], extension) {
			title = title[:start]
		}
	}
	if original, number, ok := cutParenthesis(title); ok && len(number) == 1 && isDigits(number) {
		title = original
	}
	return cleanName(title)
}
