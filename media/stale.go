package media

import (
	"context"
	"fmt"
	"strings"

	"wamcp/domain"
	"wamcp/media/extract"
)

// isUpToDate reports whether reading the file again would give nothing better.
func isUpToDate(ctx context.Context, reading *domain.Reading, language string) bool {
	switch {
	case reading == nil, reading.IsOutdated():
		return false
	case len(reading.Missing) > 0 && len(extract.MissingPrograms(ctx, language)) < len(reading.Missing):
		return false
	case reading.Language == "":
		return len(reading.Scans) == 0 || extract.CheckOCR(ctx, language) != nil
	}
	return language == "" || language == reading.Language
}

// languageToReplace returns the language for a reading that is to replace kept, which may be nil: the one asked for, or else kept's.
// It refuses if kept has words from OCR and there is no OCR now, since the new reading would lose them.
func languageToReplace(ctx context.Context, kept *domain.Reading, asked string) (string, error) {
	if kept == nil || kept.Language == "" || kept.IsSpeech() {
		return asked, nil
	}
	if asked == "" && kept.Language != domain.AnyLanguage {
		asked = kept.Language
	}
	return asked, extract.CheckOCR(ctx, asked)
}

// warnOutdated says that a text is an earlier release's. failure is why it is not replaced, or nil if that was not tried.
func warnOutdated(note *extract.Note, failure *domain.Error) {
	warning := "An earlier release of wamcp read this text, and may have misread the file or left parts out."
	if failure == nil {
		warning += " It has not been read again yet."
	} else {
		warning += fmt.Sprintf(" It could not be read again: %s. %s", failure.Message, failure.Hint)
		note.Remedies = append(note.Remedies, failure.Remedies...)
	}
	note.Hint = strings.TrimSpace(strings.TrimSpace(warning) + " " + note.Hint)
}
