package exports

import (
	"context"
	"iter"

	"wamcp/domain"
	"wamcp/exports/pdf"
	"wamcp/exports/wording"
)

// document is what every format is written from.
type document struct {
	head     domain.Heading
	language domain.Language
	// entries come chat by chat, oldest first, and can be read more than once.
	entries   iter.Seq2[*domain.Entry, error]
	originals originals
	// stem is the name of the whole export, without a volume's number or an extension.
	stem, extension string
	// attachJSON embeds the same messages in a PDF, as JSON.
	attachJSON bool
	// kit, if set, is shared by the PDFs of an export.
	kit *pdf.Kit
	// onMissingGlyphs receives the characters that a format could not draw.
	onMissingGlyphs func(glyphs []string)
}

func (d document) words() wording.Words { return wording.In(d.language) }

// name is the file's name, without its extension.
func (d document) name() string {
	if d.head.Volume == nil {
		return d.stem
	}
	return volumeStem(d.stem, d.head.Volume.Number)
}

// each visits the entries until one fails or ctx ends. The entry is valid only during the visit.
func (d document) each(ctx context.Context, visit func(*domain.Entry) error) error {
	for e, err := range d.entries {
		if err != nil {
			return err
		}
		if err := visit(e); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}
