package extract

import (
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"wamcp/domain"
	"wamcp/media/document"
)

func readPlain(_ context.Context, s source) (reading domain.Reading, err error) {
	reading.Text, reading.Processor, err = document.Plain(s.file, maxText)
	switch {
	case errors.Is(err, document.ErrUnknown):
		return reading, unreadable("the file is not of a kind that wamcp reads; as text, it has NUL bytes, so it is damaged or is UTF-16 without a byte order mark")
	case errors.Is(err, document.ErrTooLarge):
		return reading, tooLarge("the contact cards are too large to read")
	case strings.ContainsRune(reading.Text, utf8.RuneError):
		addNote(&reading, "The file is not in UTF-8, so some characters, such as accented letters, show as \uFFFD. A copy saved as UTF-8 would be read in full.")
	}
	return reading, err
}
