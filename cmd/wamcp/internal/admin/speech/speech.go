// Package speech sets up transcription on this machine: it gets whisper.cpp and a model, and tries them on a sample.
package speech

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/settings"
	"wamcp/domain/store/files"
	"wamcp/domain/store/locks"
	"wamcp/domain/store/profile"
	"wamcp/domain/text"
	"wamcp/domain/whatsapp/sandbox"
	"wamcp/media/extract"
)

// Setup installs into the data folder, for the use of all its profiles, and changes the settings of one.
type Setup struct {
	Profile profile.Profile
	Models  []Model
	Builds  []Build
	Web     *http.Client
	Report  func(Progress)

	// downloaded is the size of the files that the run has got whole.
	downloaded int64
}

// Stage is a kind of step.
type Stage string

// The stages.
const (
	Downloading Stage = "downloading"
	Installing  Stage = "installing"
	Converting  Stage = "converting"
	Trying      Stage = "trying"
)

// Progress is the step under way.
type Progress struct {
	// Stage is empty for a remark.
	Stage Stage
	// Step is in English.
	Step string
	// Done and Total are the bytes of the file that is being downloaded, and Overall those that the run has of all its files.
	Done, Total, Overall int64
}

// Trial is what came of transcribing the sample.
type Trial struct {
	Heard string
	// Length is the sample's, and Took is how long it took to transcribe.
	Length, Took time.Duration
}

// New returns the set-up of a profile on this system.
func New(p profile.Profile, report func(Progress)) *Setup {
	return &Setup{Profile: p, Models: Models(), Builds: Builds(runtime.GOOS + "/" + runtime.GOARCH), Web: http.DefaultClient, Report: report}
}

// work is the folder of all that is unfinished. It outlives a failure, so that downloads resume.
func (s *Setup) work() string { return filepath.Join(s.Profile.Speech(), "unfinished") }

// Run carries out a plan. The engine in use and the settings change only after the sample was transcribed.
func (s *Setup) Run(ctx context.Context, plan Plan) (Trial, error) {
	if err := files.MakePrivate(s.work()); err != nil {
		return Trial{}, err
	}
	lock := locks.New(filepath.Join(s.Profile.Speech(), "setup.lock"))
	defer lock.Close()
	if isMine, err := lock.TryLock(); err != nil || !isMine {
		return Trial{}, cmp.Or[error](err, domain.Errorf(domain.Busy, "another wamcp is setting up speech").WithHint("Wait for it to end."))
	}

	s.downloaded = 0
	engine := s.Profile.SpeechEngine()
	if len(plan.Builds) > 0 {
		var err error
		if engine, err = s.installEngine(ctx, plan.Builds); err != nil {
			return Trial{}, err
		}
	}
	speech := extract.Speech{Speech: settings.Speech{WhisperModel: plan.ModelPath}, EngineFolder: engine, LanguageModel: s.Profile.SpeechModel(profile.LanguageModel)}
	for _, c := range plan.conversions {
		converted, err := s.convert(ctx, c)
		if err != nil {
			return Trial{}, err
		}
		if c.path == speech.WhisperModel {
			speech.WhisperModel = converted
		}
		if c.path == speech.LanguageModel {
			speech.LanguageModel = converted
		}
	}
	trial, err := s.try(ctx, speech)
	if err != nil {
		return trial, err
	}
	return trial, s.adopt(ctx, plan, engine)
}

// try transcribes the sample as a voice note would be, and fails unless most of its words come out.
func (s *Setup) try(ctx context.Context, speech extract.Speech) (Trial, error) {
	s.Report(Progress{Stage: Trying, Step: "Transcribing a sample"})
	sample := sandbox.SpokenNote()
	path := filepath.Join(s.work(), "sample.ogg")
	if err := os.WriteFile(path, sample.Data, 0o600); err != nil {
		return Trial{}, err
	}
	start := time.Now()
	reading, err := extract.Processors{Speech: speech}.Read(ctx, extract.Input{Path: path, Mime: "audio/ogg", Scratch: s.work()})
	trial := Trial{Heard: reading.Text, Length: time.Duration(sample.Seconds) * time.Second, Took: time.Since(start)}
	if domain.HasCode(err, domain.ProcessorUnavailable) {
		return trial, domain.Errorf(domain.ProcessorUnavailable, "%v for the sample", err).
			WithHint("The model may be damaged, or this whisper.cpp may not work here. To install another, add --engine %s or --engine %s.", Makers, CondaForge)
	} else if err != nil {
		return trial, err
	}
	said, heard := strings.Fields(sandbox.SpokenWords), 0
	for _, word := range said {
		if strings.Contains(text.Fold(reading.Text), text.Fold(strings.Trim(word, ",!?"))) {
			heard++
		}
	}
	if heard*2 <= len(said) {
		return trial, domain.Errorf(domain.ProcessorUnavailable, "the model did not understand the sample: it heard %q", text.Excerpt(reading.Text, 200)).
			WithHint("It may be damaged, or know only English. Choose another.")
	}
	return trial, nil
}

func (s *Setup) adopt(ctx context.Context, plan Plan, engine string) error {
	if engine != s.Profile.SpeechEngine() {
		if err := s.replaceEngine(engine); err != nil {
			return err
		}
	}
	for _, c := range plan.conversions {
		if err := keepModel(s.unfinished(c), c.path); err != nil {
			return err
		}
	}
	if err := s.Profile.Set(ctx, "whisper_model", plan.ModelPath, settings.ByOwner); err != nil {
		return err
	}
	if err := os.RemoveAll(s.work()); err != nil {
		s.Report(Progress{Step: "The downloads were not deleted: " + err.Error()})
	}
	return nil
}
