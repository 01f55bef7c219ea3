package extract

import "wamcp/domain"

// Processor is a way of reading files, as status shows it.
type Processor struct {
	Name      string `json:"name"`
	Reads     string `json:"reads"`
	Available bool   `json:"available"`
	// Note says how to install a missing processor, or where a remote one sends the files.
	Note Note `json:"note,omitzero"`
}

// List says what can be read. It starts no program.
func (p Processors) List() []Processor {
	describe := func(name, reads string, missing error) Processor {
		if missing != nil {
			return Processor{Name: name, Reads: reads, Note: Note{domain.AsError(missing).Advice}}
		}
		return Processor{Name: name, Reads: reads, Available: true}
	}
	speech := describe("speech", "voice notes", p.Speech.Check())
	if speech.Available && p.Speech.isRemote() {
		speech.Note.Hint = p.Speech.whereAudioGoes()
	}
	list := []Processor{describe("documents", "PDF, DOCX, XLSX, PPTX, OpenDocument, text, XML, vCard and zip", nil), speech}
	for _, program := range []program{tesseract, ffmpeg, libreOffice} {
		_, missing := program.find()
		list = append(list, describe(program.name, program.reads, missing))
	}
	return list
}
