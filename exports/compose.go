package exports

import (
	"cmp"
	"context"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
)

// makeDocument exports one chat, or a dossier.
func (t *task) makeDocument(ctx context.Context) (made output, err error) {
	if err := t.backfill(ctx); err != nil {
		return output{}, err
	}
	if err := t.fetchExtras(ctx); err != nil {
		return output{}, err
	}
	ctx = despiteCancel(ctx)
	err = t.cfg.History.ReadAfterSync(ctx, func(r *archive.Reader, at history.Moment) error {
		selected, err := t.selectIn(r, t.Chats())
		if err != nil {
			return err
		}
		if t.IsExcerpt() && selected.count() == 0 {
			head, err := t.newHeading(r, selected, at, t.stopReasons)
			return cmp.Or(err, explainEmpty(errEmptySelection(), head.Coverage))
		}
		stem, err := t.documentStem(r, t.Chats(), at.Now)
		if err != nil {
			return err
		}
		made.name = cmp.Or(t.Name, stem+t.Format.info().Extension)
		written, err := t.writeDocument(ctx, r, at, selected, made.name, made.name+manifestExtension)
		made.files = written.files
		t.result.setTotals(written.head, written.volumes)
		return err
	})
	return made, err
}

// fetchExtras gets the transcripts and attachments that were asked for. It holds no snapshot meanwhile, since that may take long.
func (t *task) fetchExtras(ctx context.Context) error {
	// A query also looks into what was said, so the audio that it chooses from is transcribed before it chooses.
	if t.Transcribe && t.Query != "" {
		wider := t.Request
		wider.Query = ""
		if err := t.transcribeSelected(ctx, wider); err != nil {
			return err
		}
	}
	if t.IncludesMedia() {
		wanted, dir, err := t.listWanted(ctx, t.Request)
		if err != nil {
			return err
		}
		fetching, cancel := t.stageContext(ctx)
		defer cancel()
		if t.originals, err = t.fetch(fetching, wanted, dir); err != nil {
			return err
		}
	}
	if t.Transcribe && t.Query == "" {
		return t.transcribeSelected(ctx, t.Request)
	}
	return nil
}

func (t *task) transcribeSelected(ctx context.Context, request Request) error {
	wanted, _, err := t.listWanted(ctx, request)
	if err != nil {
		return err
	}
	transcribing, cancel := t.stageContext(ctx)
	defer cancel()
	t.transcripts, err = t.transcribe(transcribing, wanted)
	return err
}

// listWanted lists the attachments that a request selects now, and names the folder that they are fetched into.
func (t *task) listWanted(ctx context.Context, request Request) (wanted []attached, dir string, err error) {
	err = t.cfg.Gate.Read(context.WithoutCancel(ctx), func(r *archive.Reader) (err error) {
		if request.isCollection() {
			dir = fetchedFolder
			wanted, err = request.wantedInCollection(r)
			return err
		}
		selected, err := request.selectIn(r, request.Chats())
		if err != nil {
			return err
		}
		if wanted, err = listAttached(selected.messages(r)); err != nil {
			return err
		}
		label, err := t.label(r, request.Chats())
		dir = label + originalsSuffix
		return err
	})
	return wanted, dir, err
}

// written is a finished document.
type written struct {
	// head is that of all its volumes.
	head    domain.Heading
	volumes int
	// files has the volumes, then any list of missing attachments, then the attachments.
	files []File
}

// writeDocument writes selected messages from one snapshot into t.folder, with t.originals and t.transcripts.
// name is the document's file name, and manifest the path by which it tells a reader where its hashes are.
func (t *task) writeDocument(ctx context.Context, r *archive.Reader, at history.Moment, selected selection, name, manifest string) (written, error) {
	rules, err := t.cfg.Gate.Policy(ctx)
	if err != nil {
		return written{}, err
	}
	head, err := t.newHeading(r, selected, at, t.stopReasons)
	if err != nil {
		return written{}, err
	}
	head.Seals = domain.Seals{Manifest: manifest, Timestamped: t.Timestamp, Signed: t.Sign}
	var current []attached
	if t.originals != nil || t.transcripts != nil {
		if current, err = listAttached(selected.messages(r)); err != nil {
			return written{}, err
		}
	}
	if t.transcripts != nil {
		head.Transcripts = t.transcripts.complete(current)
	}
	var extras bundle
	if t.originals != nil {
		if extras, err = t.originals.bundle(t.folder, current, name+missingSuffix); err != nil {
			return written{}, err
		}
		head.Originals = &extras.count
	}
	whole := document{head: head, language: rules.Language, originals: extras.originals, attachJSON: t.AttachJSON, kit: &t.kit, onMissingGlyphs: t.addMissingGlyphs}
	whole.stem, whole.extension = splitName(name)
	writer := volumeWriter{task: t, format: t.Format.info(), reader: r, selected: selected, whole: whole, pictures: extras.pictures}
	volumes, err := writer.writeListed(ctx)
	return written{head: head, volumes: len(volumes), files: append(volumes, extras.files...)}, err
}

// setTotals takes a result's totals from the heading of its one document.
func (t *Totals) setTotals(head domain.Heading, volumes int) {
	if volumes > 1 {
		t.Volumes = volumes
	}
	t.MessageCount, t.Coverage, t.Excerpt = head.MessageCount, head.Coverage, head.Excerpt
	t.Originals, t.Transcripts = head.Originals, head.Transcripts
	for _, section := range head.Sections {
		t.addChat(section)
	}
}
