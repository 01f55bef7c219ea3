package exports

import (
	"context"
	"image"
	"io"
	"iter"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/media"
)

const (
	// originalsSuffix ends the name of the folder of attachments.
	originalsSuffix   = "_media"
	parallelDownloads = 4
)

// original is an attachment in an export, or the reason for its absence.
type original struct {
	File
	mime string
	// preview is the path of a small copy of a picture, for a PDF.
	preview string
	absence domain.Absence
	detail  string
	// size is a picture's size in pixels, for HTML.
	size image.Point
	// standIn is a JPEG of a picture that browsers cannot show, for HTML.
	standIn File
}

// files lists what the export holds of the attachment.
func (o original) files() []File {
	return slices.DeleteFunc([]File{o.File, o.standIn}, func(f File) bool { return f.Path == "" })
}

// originals are the attachments of an export, by message. It is nil unless they were asked for.
type originals map[domain.MessageID]original

// attached is a message with an attachment, whether or not the file can be had.
type attached struct {
	id   domain.MessageID
	time time.Time
	kind domain.MessageType
	// index is the number of messages before it.
	index int
	// absence is set if the file is known to be unavailable.
	absence     domain.Absence
	transcribed bool
}

func listAttached(messages iter.Seq2[domain.Message, error]) (all []attached, err error) {
	index := 0
	for m, err := range messages {
		if err != nil {
			return nil, err
		}
		if a, has := attachedTo(m); has {
			a.index = index
			all = append(all, a)
		}
		index++
	}
	return all, nil
}

func attachedTo(m domain.Message) (a attached, has bool) {
	a = attached{id: m.ID, time: m.Time, kind: m.Type, transcribed: m.Transcript != ""}
	switch {
	case m.ViewOnce:
		a.absence = domain.AbsentViewOnce
	case m.Media == nil:
		return a, false
	case m.Media.Omitted:
		a.absence = domain.AbsentNotImported
	}
	return a, true
}

// fetch copies attachments into the folder dir, newest first, for as long as ctx lasts.
// It fails only if the export itself cannot be written.
func (t *task) fetch(ctx context.Context, wanted []attached, dir string) (originals, error) {
	o := originals{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelDownloads)
	var mu sync.Mutex
	t.report(jobs.Progress{Stage: StageFetching, Total: len(wanted)})
	for _, a := range slices.Backward(wanted) {
		group.Go(func() error {
			got, err := t.fetchOne(ctx, a, dir)
			mu.Lock()
			defer mu.Unlock()
			o[a.id] = got
			t.report(jobs.Progress{Stage: StageFetching, Messages: len(o), Total: len(wanted)})
			return err
		})
	}
	return o, group.Wait()
}

func (t *task) fetchOne(ctx context.Context, a attached, dir string) (got original, err error) {
	if a.absence != "" {
		return original{absence: a.absence}, nil
	}
	file, err := t.cfg.Media.Get(ctx, a.id)
	switch {
	case err != nil && ctx.Err() != nil:
		return original{absence: domain.AbsentNotFetched}, nil //nolint:nilerr // the export says why the file is missing
	case err != nil && !t.Redact.IsZero(): // an error's words may hold anything
		return original{absence: absenceFor(err)}, nil
	case err != nil:
		return original{absence: absenceFor(err), detail: domain.AsError(err).Message}, nil
	}
	extension, err := file.Extension()
	if err != nil {
		return got, err
	}
	name := dir + "/" + a.time.Format(time.DateOnly) + "_" + string(a.id) + extension
	if got.File, err = t.folder.copy(name, file.Path, file.SHA256); err != nil {
		return got, err
	}
	got.mime = file.Mime
	if prepare := t.Format.info().preparePicture; prepare != nil && file.IsPicture() {
		err = prepare(t, file, &got)
	}
	return got, err
}

func absenceFor(err error) domain.Absence {
	known := domain.AsError(err)
	if slices.ContainsFunc(known.Remedies, func(r domain.Remedy) bool { return r.Kind == media.ImportWithFiles }) {
		return domain.AbsentNotImported
	}
	switch known.Code {
	case domain.Offline, domain.NotLinked:
		return domain.AbsentOffline
	case domain.ProcessorUnavailable:
		return domain.AbsentNoProcessor
	case domain.TooLarge:
		return domain.AbsentTooLarge
	}
	return domain.AbsentUnavailable
}

// missingSuffix is added to a document's name to name its list of missing attachments.
const missingSuffix = ".missing.csv"

// bundle is what the attachments add to an export.
type bundle struct {
	originals originals
	count     domain.Originals
	// files starts with the list of missing attachments, if there is one.
	files []File
	// pictures has the index of each message with a preview.
	pictures []int
}

// bundle keeps the originals of the messages that are being written. Some may have arrived or been deleted since the fetch.
func (o originals) bundle(f folder, current []attached, listName string) (b bundle, err error) {
	b.originals = originals{}
	for _, a := range current {
		got, fetched := o[a.id]
		if !fetched {
			got.absence = domain.AbsentNotFetched
		}
		b.originals[a.id] = got
		if got.absence == "" {
			b.files = append(b.files, got.files()...)
			b.count.Included++
		}
		if got.preview != "" {
			b.pictures = append(b.pictures, a.index)
		}
	}
	for id, got := range o {
		if _, kept := b.originals[id]; kept {
			continue
		}
		for _, file := range got.files() {
			if err := os.Remove(f.path(file.Path)); err != nil {
				return b, err
			}
		}
	}
	b.count.Missing = len(current) - b.count.Included
	if b.count.Missing == 0 {
		return b, nil
	}
	list, err := f.create(listName, func(w io.Writer) error { return b.originals.listMissing(w, current) })
	b.files = slices.Insert(b.files, 0, list)
	return b, err
}

func (o originals) listMissing(w io.Writer, all []attached) error {
	table := newSheet(w, "number", "time", "type", "message_id", "reason", "detail")
	for _, a := range all {
		if got := o[a.id]; got.absence != "" {
			table.add(strconv.Itoa(a.index+1), a.time.Format(time.RFC3339), string(a.kind), string(a.id), string(got.absence), got.detail)
		}
	}
	table.Flush()
	return table.Error()
}
