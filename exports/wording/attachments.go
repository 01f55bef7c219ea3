package wording

import (
	"cmp"

	"wamcp/domain"
)

// Originals counts the attachments that an export holds and lacks.
func (w Words) Originals(o domain.Originals) string {
	pick := w.lang.Pick
	return Join(w.count(o.Included, pick("incluído", "included"), pick("incluídos", "included")),
		when(o.Missing > 0, w.count(o.Missing, pick("não obtido", "not obtained"), pick("não obtidos", "not obtained"))))
}

var absences = map[domain.Absence][2]string{
	domain.AbsentViewOnce:    {"era de visualização única", "it was view once"},
	domain.AbsentNotImported: {"não veio na importação", "it did not come with the import"},
	domain.AbsentOffline:     {"não havia conexão", "there was no connection"},
	domain.AbsentTooLarge:    {"é grande demais", "it is too large"},
	domain.AbsentUnavailable: {"não pôde ser baixado", "it could not be downloaded"},
	domain.AbsentNotFetched:  {"a exportação terminou antes de buscá-lo", "the export ended before fetching it"},
}

// Transcripts counts the recordings that were transcribed, and those that were not.
func (w Words) Transcripts(t domain.Transcripts) string {
	pick := w.lang.Pick
	return Join(w.count(t.Made, pick("feita por máquina", "machine-made"), pick("feitas por máquina", "machine-made")),
		when(t.Skipped > 0, w.count(t.Skipped, pick("áudio não transcrito", "recording not transcribed"), pick("áudios não transcritos", "recordings not transcribed"))))
}

// untranscribed has the reasons that read otherwise for a transcript than for a file.
var untranscribed = map[domain.Absence][2]string{
	domain.AbsentNoProcessor: {"o reconhecimento de fala não estava disponível", "speech recognition was not available"},
	domain.AbsentTooLarge:    {"passou do limite de duração, de quantidade ou de tempo", "it was past the limit on length, count or time"},
	domain.AbsentUnavailable: {"não pôde ser baixado ou lido", "it could not be downloaded or read"},
}

// Attachment says where an attachment is in the export, and why it or its transcript is not. It may be "".
func (w Words) Attachment(path string, file, transcript domain.Absence) (note string) {
	if words, absent := absences[file]; absent {
		note = w.lang.Pick("Arquivo não incluído: "+words[0], "File not included: "+words[1])
	} else if path != "" {
		note = w.lang.Pick("Arquivo: ", "File: ") + path
	}
	if transcript == "" {
		return note
	}
	words := cmp.Or(untranscribed[transcript], absences[transcript])
	return Join(note, w.lang.Pick("Não transcrito: "+words[0], "Not transcribed: "+words[1]))
}
