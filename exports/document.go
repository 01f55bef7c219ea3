package exports

import (
	"context"
	"iter"

	"wamcp/domain"
	"wamcp/exports/wording"
)

// document is what every format is written from.
type document struct {
	head     domain.Heading
	language domain.Language
	// messages come oldest first, and can be read more than once.
	messages iter.Seq2[domain.Message, error]
	// revisions looks up the wordings of a message.
	revisions   func(domain.MessageID) ([]domain.Revision, error)
	originals   originals
	transcripts transcripts
	// stem is the name of the whole export, without a volume's number or an extension.
	stem, extension string
	// attachJSON embeds the same messages in a PDF, as JSON.
	attachJSON bool
	// onMissingGlyphs receives the characters that a format could not draw.
	onMissingGlyphs func(glyphs []string)
}

// entry is a message with what an export adds to it.
type entry struct {
	// Number counts from 1, through all volumes.
	Number int `json:"number"`
	domain.Message
	Revisions         []domain.Revision `json:"revisions,omitempty" jsonschema_description:"Every known wording of an edited message, oldest first"`
	TranscriptBy      string            `json:"transcript_by,omitempty" jsonschema:"enum=machine" jsonschema_description:"Present with every transcript, which may hold errors"`
	TranscriptSkipped domain.Absence    `json:"transcript_skipped,omitempty" jsonschema_description:"Why audio that was to be transcribed is not"`
	File              string            `json:"file,omitempty" jsonschema_description:"The attachment's path, from the document's folder"`
	FileMissing       domain.Absence    `json:"file_missing,omitempty" jsonschema_description:"Why an export with attachments lacks this one"`
}

func (d document) words() wording.Words { return wording.In(d.language) }

// name is the file's name, without its extension.
func (d document) name() string {
	if d.head.Volume == nil {
		return d.stem
	}
	return volumeStem(d.stem, d.head.Volume.Number)
}

// revisionsOf asks the archive only about an edited message, which few are.
func (d document) revisionsOf(m domain.Message) ([]domain.Revision, error) {
	if !m.Edited {
		return nil, nil
	}
	return d.revisions(m.ID)
}

// each visits the messages until one fails or ctx ends. The entry is valid only during the visit.
func (d document) each(ctx context.Context, visit func(*entry) error) error {
	e := entry{Number: d.head.FirstNumber() - 1}
	for m, err := range d.messages {
		if err != nil {
			return err
		}
		m.Starred, m.Labels = false, nil // they are the owner's private notes, and exports are handed to others
		original := d.originals[m.ID]
		e = entry{Number: e.Number + 1, Message: m, File: original.Path, FileMissing: original.absence, TranscriptSkipped: d.transcripts[m.ID]}
		if m.Transcript != "" {
			e.TranscriptBy = "machine"
		}
		if e.Revisions, err = d.revisionsOf(m); err != nil {
			return err
		}
		if err := visit(&e); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}
