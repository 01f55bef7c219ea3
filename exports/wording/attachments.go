package wording

import (
	"cmp"

	"wamcp/domain"
	"wamcp/domain/text"
)

var absences = map[domain.Absence]text.Message{
	domain.AbsentViewOnce:    "it was view once",
	domain.AbsentNotImported: "it did not come with the import",
	domain.AbsentOffline:     "there was no connection",
	domain.AbsentTooLarge:    "it is too large",
	domain.AbsentUnavailable: "it could not be downloaded",
	domain.AbsentNotFetched:  "the export ended before fetching it",
}

// untranscribed has the reasons that are worded differently for a transcript.
var untranscribed = map[domain.Absence]text.Message{
	domain.AbsentNoProcessor: "speech recognition was not available",
	domain.AbsentTooLarge:    "it was past the limit on length, count or time",
	domain.AbsentUnavailable: "it could not be downloaded or read",
}

// Attachment says where an attachment is in the export, and why it or its transcript is not. It may be "".
func (w Words) Attachment(path string, file, transcript domain.Absence) (note string) {
	if reason, absent := absences[file]; absent {
		note = w.T("File not included: %s", w.T(reason))
	} else if path != "" {
		note = w.T("File: %s", path)
	}
	if transcript == "" {
		return note
	}
	reason := cmp.Or(untranscribed[transcript], absences[transcript])
	return Join(note, w.T("Not transcribed: %s", w.T(reason)))
}

// Transcript is the heading of a transcript.
func (w Words) Transcript() string { return w.T("Machine-made transcript; it may hold errors") }
