package extract

import (
	"cmp"
	"context"
	"errors"
	"mime"

	"wamcp/domain"
	"wamcp/media/document"
)

func readPlain(_ context.Context, s source) (domain.Reading, error) {
	_, parameters, _ := mime.ParseMediaType(s.Mime) // a malformed type declares nothing
	reading, err := document.Plain(s.file, parameters["charset"], maxText)
	switch {
	case errors.Is(err, document.ErrUnknown):
		return reading, cmp.Or(refuseKind(s),
			unreadable("the file is not of a kind that wamcp reads; if it is meant as text, it is damaged by NUL bytes, or is UTF-32, or UTF-16 without a byte order mark"))
	case errors.Is(err, document.ErrTooLarge):
		return reading, tooLarge("the contact cards are too large to read")
	}
	return reading, err
}
