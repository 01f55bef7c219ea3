// Package exports writes chats to files that state what they cover and why they end where they do.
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
	"wamcp/domain/store/files"
	"wamcp/exports/pdf"
)

// The stages of an export that follow the asking of the phone.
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
	// signing is nil unless the export is signed.
	signing *signing

	folder      folder
	originals   originals
	transcripts transcripts
	result      Result
	contents    contents
	removals    removals
	kit         pdf.Kit
	// stopReasons says, for each chat, what ended the asking of the phone, if anything did.
	stopReasons map[domain.ChatID]domain.StopReason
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

	makeFiles := t.makeDocument
	if t.isCollection() {
		makeFiles = t.makeCollection
	}
	var made output
	err := t.checkSealing(ctx) // only now, so that what a killed attempt left is gone
	if err == nil {
		err = t.recordContents(func() (err error) {
			made, err = makeFiles(ctx)
			return err
		})
	}
	if err == nil {
		err = t.seal(despiteCancel(ctx), made)
	}
	if err == nil {
		err = files.SyncTree(draft)
	}
	if err != nil {
		_ = removeLists(t.cfg.Profile, t.ExportID) // they hold only IDs
		return Result{}, err
	}
	return t.result, files.Rename(draft, final)
}

// output is the files of an export that its manifest lists.
type output struct {
	// name is that of the document, without a volume's number, or of a collection's index.
	name  string
	files []File
}

// seal adds the manifest, and the timestamp and the zip if they were asked for.
func (t *task) seal(ctx context.Context, made output) error {
	if err := os.RemoveAll(t.folder.path(previewFolder)); err != nil {
		return err
	}
	if err := t.folder.writeManifest(made.name, made.files, &t.result); err != nil {
		return err
	}
	if err := t.stampManifest(ctx); err != nil {
		return err
	}
	return t.pack(ctx)
}

// despiteCancel lets a cancelled export still write what the archive has.
func despiteCancel(ctx context.Context) context.Context {
	if errors.Is(context.Cause(ctx), jobs.ErrCancelled) {
		return context.WithoutCancel(ctx)
	}
	return ctx
}

// stageContext limits a stage to max_seconds.
func (t *task) stageContext(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, time.Duration(t.MaxSeconds)*time.Second)
}

func (t *task) addMissingGlyphs(glyphs []string) {
	const most = 50
	all := slices.Compact(slices.Sorted(slices.Values(append(t.result.MissingGlyphs, glyphs...))))
	t.result.MissingGlyphs = all[:min(len(all), most)]
}
