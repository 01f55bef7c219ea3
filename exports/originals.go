package exports

import (
	"context"
	"image"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"wamcp/domain"
	"wamcp/domain/jobs"
)

const (
	// originalsSuffix ends the name of the folder of attachments.
	originalsSuffix = "_media"
	downloads       = 4
)

// original is an attachment in an export, or the reason for its absence.
type original struct {
	File
	mime, preview string
	absence       domain.Absence
	detail        string
	// size is that of a picture, in pixels, if the format is HTML and the picture can be read.
	size image.Point
}

// originals are the attachments of an export.
type originals struct {
	byMessage map[domain.MessageID]original
}

func (o *originals) of(id domain.MessageID) original {
	if o == nil {
		return original{}
	}
	return o.byMessage[id]
}

// attached is a message that has, or had to have, a file.
type attached struct {
	id   domain.MessageID
	time time.Time
	kind domain.MessageType
	// place is the number of messages before it.
	place int
	// hopeless is set if there is no use in asking for the file.
	hopeless    domain.Absence
	transcribed bool
}

func listAttached(messages iter.Seq2[domain.Message, error]) (all []attached, err error) {
	place := 0
	for m, err := range messages {
		if err != nil {
			return nil, err
		}
		a := attached{id: m.ID, time: m.Time, kind: m.Type, place: place, transcribed: m.Transcript != ""}
		switch place++; {
		case m.ViewOnce:
			a.hopeless = domain.AbsentViewOnce
		case m.Media == nil:
			continue
		case m.Media.Omitted:
			a.hopeless = domain.AbsentNotImported
		}
		all = append(all, a)
	}
	return all, nil
}

// fetch copies attachments into the folder dir, newest first, for as long as ctx lasts.
// It fails only if the export itself cannot be written.
func (t *task) fetch(ctx context.Context, wanted []attached, dir string) (*originals, error) {
	o := &originals{map[domain.MessageID]original{}}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(downloads)
	var mu sync.Mutex
	t.report(jobs.Progress{Stage: stageFetching, Total: len(wanted)})
	for _, a := range slices.Backward(wanted) {
		group.Go(func() error {
			got, err := t.fetchOne(ctx, a, dir)
			mu.Lock()
			defer mu.Unlock()
			o.byMessage[a.id] = got
			t.report(jobs.Progress{Stage: stageFetching, Messages: len(o.byMessage), Total: len(wanted)})
			return err
		})
	}
	return o, group.Wait()
}

func (t *task) fetchOne(ctx context.Context, a attached, dir string) (got original, err error) {
	if a.hopeless != "" {
		return original{absence: a.hopeless}, nil
	}
	file, err := t.cfg.Media.Get(ctx, a.id)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		return original{absence: domain.AbsentNotFetched}, nil
	default:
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
	if prepare := t.Format.info().preparePicture; prepare != nil && strings.HasPrefix(file.Mime, "image/") {
		err = prepare(t, file, &got)
	}
	return got, err
}

func absenceFor(err error) domain.Absence {
	switch domain.AsError(err).Code {
	case domain.Offline, domain.NotLinked:
		return domain.AbsentOffline
	case domain.ProcessorUnavailable:
		return domain.AbsentNoProcessor
	case domain.TooLarge:
		return domain.AbsentTooLarge
	}
	return domain.AbsentUnavailable
}
