package media

import (
	"cmp"
	"context"
	"encoding/hex"
	"os"
	"path/filepath"
	"time"

	"wamcp/domain"
	"wamcp/domain/policy"
	"wamcp/domain/store/archive"
	"wamcp/domain/store/profile"
	"wamcp/media/extract"
)

// maxProcessing is how many files one process reads at a time.
const maxProcessing = 2

// Processors returns what files can be read with.
func (l *Library) Processors(ctx context.Context) (extract.Processors, error) {
	rules, err := l.cfg.Gate.Policy(ctx)
	return l.processorsUnder(rules), err
}

func (l *Library) processorsUnder(rules policy.Policy) extract.Processors {
	return extract.Processors{
		Speech: extract.Speech{
			Speech: rules.Speech, Usual: rules.Language, Offline: l.cfg.Offline,
			EngineFolder: l.cfg.Profile.SpeechEngine(), LanguageModel: l.cfg.Profile.SpeechModel(profile.LanguageModel),
		},
		Cache: filepath.Join(l.cfg.Profile.Media(), ".pdfium"),
	}
}

// stored returns a message's attachment and its stored text, if it has been read.
func (l *Library) stored(ctx context.Context, id domain.MessageID) (a attachment, reading *domain.Reading, err error) {
	err = l.cfg.Gate.Read(ctx, func(r *archive.Reader) (err error) {
		if a, err = findAttachment(r, id); err != nil {
			return err
		}
		if kept, found := r.Reading(a.source.SHA256); found {
			reading = &kept
		}
		return nil
	})
	return a, reading, err
}

// read stores the text of a message's attachment in the archive, unless it is there. If ctx ends first, the work continues.
func (l *Library) read(ctx context.Context, id domain.MessageID, language string) error {
	processors, err := l.Processors(ctx)
	if err != nil {
		return err
	}
	return l.readWith(ctx, id, language, processors)
}

func (l *Library) readWith(ctx context.Context, id domain.MessageID, language string, processors extract.Processors) error {
	a, reading, err := l.stored(ctx, id)
	if err != nil || isUpToDate(ctx, reading, language) {
		return err
	}
	if language, err = languageToReplace(ctx, reading, language); err != nil {
		return err
	}
	if err := checkReadable(a.Message, processors); err != nil {
		return err
	}
	_, err = runShared(ctx, l.background, hex.EncodeToString(a.source.SHA256)+language, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, l.process(ctx, a, processors, language)
	})
	return err
}

// checkReadable refuses, before it is downloaded, a file that could not be read.
func checkReadable(m domain.Message, processors extract.Processors) error {
	if !m.HasSpeech() {
		return extract.CheckSize(m.Media.Bytes)
	}
	length := time.Duration(m.Media.Seconds) * time.Second
	return cmp.Or(processors.Speech.Check(), extract.CheckLength(length), extract.CheckSize(m.Media.Bytes))
}

func (l *Library) process(ctx context.Context, a attachment, processors extract.Processors, language string) error {
	file, err := l.Get(ctx, a.ID)
	if err != nil {
		return err
	}
	if !processors.Speech.Unasked { // that is one file at a time already, and must keep nobody waiting
		if err := l.processing.Acquire(ctx, 1); err != nil {
			return err
		}
		defer l.processing.Release(1)
	}
	// It is beside the file, so that what a killed process leaves goes when the message does.
	scratch, err := os.MkdirTemp(filepath.Dir(file.Path), scratchPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	wanted, done := l.whileWanted(ctx, a, processors.Speech)
	defer done()
	reading, err := processors.Read(wanted, extract.Input{Path: file.Path, Mime: file.Mime, Name: file.Name, Language: language, Scratch: scratch})
	if err != nil {
		return cmp.Or(context.Cause(wanted), err)
	}
	if processors.Speech.Unasked { // it does not replace a reading that was asked for meanwhile, in a named language
		if _, kept, err := l.stored(ctx, a.ID); err != nil || kept != nil {
			return err
		}
	}
	return l.cfg.Archive.KeepReading(ctx, a.source.SHA256, reading)
}

// Pages returns some pages of a message's PDF or picture as JPEGs.
func (l *Library) Pages(ctx context.Context, id domain.MessageID, numbers []int) ([][]byte, error) {
	processors, err := l.Processors(ctx)
	if err != nil {
		return nil, err
	}
	file, err := l.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	if file.holdsPicture() {
		return extract.PicturePages(ctx, file.Path, numbers)
	}
	return processors.Pages(ctx, file.Path, numbers)
}
