package wording

import (
	"cmp"

	"wamcp/domain"
	"wamcp/domain/text"
)

// Originals counts the attachments that an export holds and lacks.
func (w Words) Originals(o domain.Originals) string {
	return Join(w.count(o.Included, "1 included", "%s included"),
		when(o.Missing > 0, w.count(o.Missing, "1 not obtained", "%s not obtained")))
}

var absences = map[domain.Absence]text.Message{
	domain.AbsentViewOnce:    "it was view once",
	domain.AbsentNotImported: "it did not come with the import",
	domain.AbsentOffline:     "there was no connection",
	domain.AbsentTooLarge:    "it is too large",
	domain.AbsentUnavailable: "it could not be downloaded",
	domain.AbsentNotFetched:  "the export ended before fetching it",
}

// Transcripts counts the recordings that were transcribed, and those that were not.
func (w Words) Transcripts(t domain.Transcripts) string {
	return Join(w.count(t.Made, "1 machine-made", "%s machine-made"),
		when(t.Skipped > 0, w.count(t.Skipped, "1 recording not transcribed", "%s recordings not transcribed")))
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
		note = w.t("File not included: %s", w.t(reason))
	} else if path != "" {
		note = w.t("File: %s", path)
	}
	if transcript == "" {
		return note
	}
	reason := cmp.Or(untranscribed[transcript], absences[transcript])
	return Join(note, w.t("Not transcribed: %s", w.t(reason)))
}
