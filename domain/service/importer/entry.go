package importer

import (
	"context"
	"errors"
	"io/fs"

	"wamcp/domain"
	"wamcp/domain/service/importer/chatfile"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/files"
	"wamcp/media"
)

// entry is an entry of the file as the archive takes it.
type entry struct {
	archive.Imported
	// held is the attachment, if File is set.
	held media.StagedFile
}

// convert looks up an entry's attachment. The first pass copies it out of the export, and the last counts it.
func (j *job) convert(ctx context.Context, read chatfile.Entry, stage Stage) (entry, error) {
	e := entry{Imported: archive.Imported{Label: read.Sender, Incoming: domain.Incoming{
		Time: read.Time, Type: read.Type, Text: read.Text, Details: read.Details, Edited: read.Edited, Deleted: read.Deleted,
	}}}
	if e.Details.Media == nil {
		return e, nil
	}
	if stage == Reading {
		if err := j.hold(ctx, read.Attachment); err != nil {
			return e, err
		}
	}
	held, found := j.attachments[read.Attachment]
	e.held, e.Details.Media.Bytes, e.Details.Media.Omitted = held, held.Bytes, !found
	if found {
		e.File = &domain.File{SHA256: held.SHA256}
	}
	if stage == Storing {
		j.result.Attachments.count(read.Attachment != "", found)
	}
	return e, nil
}

func (j *job) hold(ctx context.Context, name string) error {
	if _, held := j.attachments[name]; held || name == "" {
		return nil
	}
	content, err := j.file.OpenAttachment(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer content.Close()
	j.attachments[name], err = j.staging.Add(files.WithContext(ctx, content))
	return err
}
