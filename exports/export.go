// Package exports writes a chat to files that state what they cover and why they go no further.
package exports

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/files"
)

// The stages of an export.
const (
	stageBackfill     = "asking_phone"
	stageFetching     = "fetching_media"
	stageTranscribing = "transcribing"
	stageWriting      = "writing"
)

// task is one attempt at an export.
type task struct {
	Request
	cfg    Config
	report func(jobs.Progress)

	folder      folder
	originals   *originals
	transcripts transcripts
	result      Result
	written     int
	contents    contents
	// decoding keeps all but one full-sized picture out of memory.
	decoding sync.Mutex
}

// run writes the export in a draft folder, which gets its real name only when it is whole.
func (t *task) run(ctx context.Context) (Result, error) {
	if err := domain.CheckID(t.ExportID); err != nil {
		return Result{}, err
	}
	if _, err := parseFormat(string(t.Format)); err != nil { // a later release may have stored the request
		return Result{}, err
	}
	if err := t.awaitPurge(ctx); err != nil {
		return Result{}, err
	}
	root := t.cfg.Profile.Exports()
	draft, final := filepath.Join(root, draftPrefix+string(t.ExportID)), filepath.Join(root, string(t.ExportID))
	if err := errors.Join(os.RemoveAll(draft), os.RemoveAll(final)); err != nil { // of an attempt that was killed
		return Result{}, err
	}
	defer os.RemoveAll(draft)
	t.folder, t.result.ExportID = folder(draft), t.ExportID

	obstacle, err := t.gather(ctx)
	if err == nil {
		err = t.enrich(ctx)
	}
	if err != nil {
		return Result{}, err
	}
	if errors.Is(context.Cause(ctx), jobs.ErrCancelled) {
		ctx = context.WithoutCancel(ctx) // whoever stopped the asking still gets what there is
	}
	err = t.cfg.History.ReadAfterSync(ctx, func(r *archive.Reader, at history.Moment) error { return t.write(ctx, r, at, obstacle) })
	if err != nil {
		return Result{}, err
	}
	if err := os.RemoveAll(t.folder.path(previewFolder)); err != nil {
		return Result{}, err
	}
	return t.result, files.Rename(draft, final)
}

// bounded is the context of a stage that max_seconds bounds.
func (t *task) bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, time.Duration(t.MaxSeconds)*time.Second)
}

// enrich gets what was asked for besides the messages. No snapshot is held meanwhile, as it may take long.
func (t *task) enrich(ctx context.Context) error {
	if !t.IncludesMedia() && !t.Transcribe {
		return nil
	}
	var label string
	var wanted []attached
	err := t.cfg.Gate.Read(context.WithoutCancel(ctx), func(r *archive.Reader) error {
		run, err := r.Range(t.Chat, t.Period, t.MaxMessages)
		if err != nil {
			return err
		}
		if wanted, err = listAttached(r.Stream(run)); err != nil {
			return err
		}
		chat, err := r.Chat(string(t.Chat))
		if err != nil {
			return err
		}
		label, err = chatLabel(r, chat)
		return err
	})
	if err == nil && t.IncludesMedia() {
		fetching, cancel := t.bounded(ctx)
		defer cancel()
		t.originals, err = t.fetch(fetching, wanted, label+originalsSuffix)
	}
	if err == nil && t.Transcribe {
		transcribing, cancel := t.bounded(ctx)
		defer cancel()
		t.transcripts, err = t.transcribe(transcribing, wanted)
	}
	return err
}

// write makes every file from one snapshot.
func (t *task) write(ctx context.Context, r *archive.Reader, at history.Moment, obstacle domain.StopReason) error {
	rules, err := t.cfg.Gate.Policy(ctx)
	if err != nil {
		return err
	}
	run, err := r.Range(t.Chat, t.Period, t.MaxMessages)
	if err != nil {
		return err
	}
	head, err := heading(r, t.Request, run, at, obstacle)
	if err != nil {
		return err
	}
	stem, err := documentStem(r, head.Chat, head.CapturedAt)
	if err != nil {
		return err
	}
	name := stem + t.Format.info().Extension
	var extras bundle
	var present []attached
	if t.originals != nil || t.transcripts != nil {
		if present, err = listAttached(r.Stream(run)); err != nil {
			return err
		}
	}
	if t.transcripts != nil {
		head.Transcripts = t.transcripts.settle(present)
	}
	if t.originals != nil {
		if extras, err = t.originals.settle(t.folder, present, name+missingSuffix); err != nil {
			return err
		}
		head.Originals = &extras.count
	}
	whole := document{
		head: head, language: rules.Language, revisions: r.Revisions, originals: t.originals, transcripts: t.transcripts,
		stem: stem, extension: t.Format.info().Extension, attachJSON: t.AttachJSON,
	}
	volumes, err := binder{t, r, run, whole, extras.pictures}.bindAndList(ctx)
	if err != nil {
		return err
	}
	if len(volumes) > 1 {
		t.result.Volumes = len(volumes)
	}
	t.result.MessageCount, t.result.Coverage, t.result.Originals, t.result.Transcripts = run.Count, head.Coverage, head.Originals, head.Transcripts
	return t.folder.seal(name, append(volumes, extras.files...), &t.result)
}
