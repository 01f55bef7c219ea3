package importer

import (
	"context"
	"errors"
	"io/fs"

	"wamcp/domain"
	"wamcp/domain/dedup"
	"wamcp/domain/service/importer/source"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/files"
	"wamcp/media"
)

// entry is an entry of the file as the archive takes it.
type entry struct {
	archive.Imported
	// staged is the attachment, if File is set.
	staged   media.StagedFile
	verbatim source.Verbatim
}

func (e *entry) fingerprint() dedup.Fingerprint {
	fp := dedup.FingerprintOf(&e.Incoming)
	fp.Spell(e.verbatim.Label, e.verbatim.Body, e.Text)
	return fp
}

// each makes one pass over the entries that are not too old. They are numbered from 1. The last pass counts the others.
func (imp *chatImport) each(ctx context.Context, stage Stage, visit func(number int64, e *entry) error) error {
	const progressStep = 1024
	done := 0
	for read, err := range imp.chat.Entries() {
		if err != nil {
			return err
		}
		if done%progressStep == 0 || read.Attachment != "" {
			imp.Progress(stage, done, imp.file.Count)
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
		done++
		if read.Time.Before(imp.keep.KeptFrom) {
			if stage == Storing {
				imp.result.TooOld++
				imp.newestTooOld = max(imp.newestTooOld, read.Time.Unix())
			}
			continue
		}
		e, err := imp.convert(ctx, read, stage)
		if err != nil {
			return err
		}
		if err := visit(int64(done), &e); err != nil {
			return err
		}
	}
	imp.Progress(stage, done, imp.file.Count)
	return nil
}

// convert looks up an entry's attachment. The first pass copies it out of the file, and the last counts it.
func (imp *chatImport) convert(ctx context.Context, read source.Entry, stage Stage) (entry, error) {
	e := entry{Imported: archive.Imported{Incoming: read.Incoming, Label: read.SenderName}, verbatim: read.Verbatim}
	if e.Details.Media == nil {
		return e, nil
	}
	if stage == Reading {
		if err := imp.stageAttachment(ctx, read.Attachment); err != nil {
			return e, err
		}
	}
	staged, found := imp.attachments[read.Attachment]
	e.staged = staged
	e.Details.Media.Bytes, e.Details.Media.Omitted = staged.Bytes, !found
	if found {
		e.File = &domain.File{SHA256: staged.SHA256}
	}
	switch counts := &imp.result.Attachments; {
	case stage != Storing:
	case found:
		counts.Stored++
	case read.Attachment != "":
		counts.Missing++
	default:
		counts.Omitted++
	}
	return e, nil
}

// stageAttachment copies an attachment to the staging folder, if the file has it.
func (imp *chatImport) stageAttachment(ctx context.Context, name string) error {
	if _, staged := imp.attachments[name]; staged || name == "" {
		return nil
	}
	content, err := imp.chat.OpenAttachment(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer content.Close()
	imp.attachments[name], err = imp.staging.Add(files.WithContext(ctx, content))
	return err
}
