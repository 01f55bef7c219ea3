// Package exports writes a chat to files that state what they cover and why they end where they do.
package exports

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/files"
)

// The stages of an export that follow [history.StageAskingPhone].
const (
	StageFetching     = "fetching_media"
	StageTranscribing = "transcribing"
	StageWriting      = "writing"
)

// task is one attempt at an export.
type task struct {
	Request
	cfg    Config
	report func(jobs.Progress)

	folder      folder
	originals   originals
	transcripts transcripts
	result      Result
	// decoding lets only one full-sized picture be in memory at a time.
	decoding sync.Mutex
}

// run writes the export in a draft folder, which gets its real name only when it is whole.
func (t *task) run(ctx context.Context) (Result, error) {
	if err := domain.CheckID(t.ExportID); err != nil {
		return Result{}, err
	}
	if t.Format.info().Name == "" { // a later release may have stored the request
		return Result{}, errUnknownFormat()
	}
	if err := t.awaitPurge(ctx); err != nil {
		return Result{}, err
	}
	root := t.cfg.Profile.Exports()
	draft := filepath.Join(root, draftPrefix+string(t.ExportID))
	final := filepath.Join(root, string(t.ExportID))
	if err := errors.Join(os.RemoveAll(draft), os.RemoveAll(final)); err != nil { // a killed attempt may have left them
		return Result{}, err
	}
	defer os.RemoveAll(draft)
	t.folder = folder(draft)
	t.result.ExportID = t.ExportID

	stopReason, err := t.backfill(ctx)
	if err == nil {
		err = t.fetchExtras(ctx)
	}
	if err != nil {
		return Result{}, err
	}
	if errors.Is(context.Cause(ctx), jobs.ErrCancelled) {
		ctx = context.WithoutCancel(ctx) // a cancelled export still writes what the archive has
	}
	err = t.cfg.History.ReadAfterSync(ctx, func(r *archive.Reader, at history.Moment) error { return t.write(ctx, r, at, stopReason) })
	if err != nil {
		return Result{}, err
	}
	if err := os.RemoveAll(t.folder.path(previewFolder)); err != nil {
		return Result{}, err
	}
	return t.result, files.Rename(draft, final)
}

// stageContext limits a stage to max_seconds.
func (t *task) stageContext(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, time.Duration(t.MaxSeconds)*time.Second)
}

// fetchExtras gets the attachments and transcripts that were asked for. It holds no snapshot meanwhile, since that may take long.
func (t *task) fetchExtras(ctx context.Context) error {
	if !t.IncludesMedia() && !t.Transcribe {
		return nil
	}
	var label string
	var wanted []attached
	err := t.cfg.Gate.Read(context.WithoutCancel(ctx), func(r *archive.Reader) error {
		selected, err := r.Range(t.Chat, t.Period, t.MaxMessages)
		if err != nil {
			return err
		}
		if wanted, err = listAttached(r.Stream(selected)); err != nil {
			return err
		}
		label, err = chatLabel(r, string(t.Chat))
		return err
	})
	if err == nil && t.IncludesMedia() {
		fetching, cancel := t.stageContext(ctx)
		defer cancel()
		t.originals, err = t.fetch(fetching, wanted, label+originalsSuffix)
	}
	if err == nil && t.Transcribe {
		transcribing, cancel := t.stageContext(ctx)
		defer cancel()
		t.transcripts, err = t.transcribe(transcribing, wanted)
	}
	return err
}

// write makes every file from one snapshot.
func (t *task) write(ctx context.Context, r *archive.Reader, at history.Moment, stopReason domain.StopReason) error {
	rules, err := t.cfg.Gate.Policy(ctx)
	if err != nil {
		return err
	}
	selected, err := r.Range(t.Chat, t.Period, t.MaxMessages)
	if err != nil {
		return err
	}
	head, err := newHeading(r, t.Request, selected, at, stopReason)
	if err != nil {
		return err
	}
	stem, err := documentStem(r, string(t.Chat), head.CapturedAt)
	if err != nil {
		return err
	}
	format := t.Format.info()
	name := stem + format.Extension
	var current []attached
	if t.originals != nil || t.transcripts != nil {
		if current, err = listAttached(r.Stream(selected)); err != nil {
			return err
		}
	}
	if t.transcripts != nil {
		head.Transcripts = t.transcripts.complete(current)
	}
	var extras bundle
	if t.originals != nil {
		if extras, err = t.originals.bundle(t.folder, current, name+missingSuffix); err != nil {
			return err
		}
		head.Originals = &extras.count
	}
	whole := document{
		head: head, language: rules.Language, revisions: r.Revisions, originals: extras.originals, transcripts: t.transcripts,
		stem: stem, extension: format.Extension, attachJSON: t.AttachJSON, onMissingGlyphs: t.addMissingGlyphs,
	}
	writer := volumeWriter{task: t, format: format, reader: r, selected: selected, whole: whole, pictures: extras.pictures}
	volumes, err := writer.writeWithContents(ctx)
	if err != nil {
		return err
	}
	if len(volumes) > 1 {
		t.result.Volumes = len(volumes)
	}
	t.result.MessageCount = selected.Count
	t.result.Coverage = head.Coverage
	t.result.Originals, t.result.Transcripts = head.Originals, head.Transcripts
	return t.folder.writeManifest(name, append(volumes, extras.files...), &t.result)
}

func (t *task) addMissingGlyphs(glyphs []string) {
	const most = 50
	all := slices.Compact(slices.Sorted(slices.Values(append(t.result.MissingGlyphs, glyphs...))))
	t.result.MissingGlyphs = all[:min(len(all), most)]
}
