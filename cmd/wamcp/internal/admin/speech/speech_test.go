//go:build unix

package speech

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"wamcp/domain/settings"
	"wamcp/domain/store/profile"
	"wamcp/domain/whatsapp/sandbox"
	"wamcp/media/extract"
	"wamcp/media/speech/ggml"
)

// standIn is a script in place of whisper-cli, which hears some words in anything.
func standIn(words string) string {
	return "#!/bin/sh\n[ \"$1\" = --help ] && echo --audio-ctx --detect-language && exit\n" +
		"echo 'auto-detected language: pt (p = 1)' >&2\n[ \"$5\" = -dl ] || echo '" + words + "' >words.txt\n"
}

// packed is a script packed as the makers pack the engine for Linux, behind a link.
func packed(script string) []byte {
	var file bytes.Buffer
	compressed := gzip.NewWriter(&file)
	entries := tar.NewWriter(compressed)
	_ = entries.WriteHeader(&tar.Header{Name: "release/whisper-cli", Typeflag: tar.TypeSymlink, Linkname: "whisper-cli.1"})
	_ = entries.WriteHeader(&tar.Header{Name: "release/whisper-cli.1", Size: int64(len(script))})
	_, _ = io.WriteString(entries, script)
	_, _ = entries.Close(), compressed.Close()
	return file.Bytes()
}

// zipped is a script packed as they do for Windows.
func zipped(script string) []byte {
	var file bytes.Buffer
	entries := zip.NewWriter(&file)
	entry, _ := entries.Create("release/whisper-cli")
	_, _ = io.WriteString(entry, script)
	_ = entries.Close()
	return file.Bytes()
}

// rig is a set-up whose downloads come from a server of the test's.
type rig struct {
	*Setup
	t      *testing.T
	server *httptest.Server
	steps  []string

	mu       sync.Mutex
	served   map[string][]byte
	requests []string
	// fault, if set, may answer a request for the weights in place of the server.
	fault func(w http.ResponseWriter, r *http.Request, content []byte) (isAnswered bool)
}

const weightsSize = 1 << 18

func newRig(t *testing.T) *rig {
	t.Setenv("PATH", t.TempDir())
	t.Setenv(extract.FoldersVariable, "")
	p, err := profile.Open(t.TempDir(), "default")
	r := &rig{t: t, served: map[string][]byte{}}
	r.ok(err)
	r.ok(p.Set(t.Context(), "whisper_model", "/before.bin", settings.ByOwner))
	r.server = httptest.NewServer(r)
	t.Cleanup(r.server.Close)

	header := fmt.Sprintf(`{"model.encoder.conv1.bias": {"dtype": "F32", "shape": [%d], "data_offsets": [0, %d]}}`, weightsSize/4, weightsSize)
	weights := slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), bytes.Repeat([]byte("1234"), weightsSize/4))
	r.Setup = &Setup{
		Profile: p, Web: r.server.Client(), Report: func(p Progress) { r.steps = slices.Compact(append(r.steps, p.Step)) },
		Builds: []Build{r.build(Makers, "makers.tar.gz", packed(standIn(sandbox.SpokenWords))), r.build(CondaForge, "spare.zip", zipped(standIn(sandbox.SpokenWords)))},
		Models: []Model{{Name: DefaultModel, Files: []File{
			r.serve(ggml.ConfigFile, []byte(`{"model_type": "whisper", "vocab_size": 51865, "num_mel_bins": 80}`)),
			r.serve(ggml.VocabularyFile, []byte(`{"a": 0}`)), r.serve(ggml.WeightsFile, weights),
		}}},
	}
	return r
}

func (r *rig) ok(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) serve(name string, content []byte) File {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.served["/"+name] = content
	return File{r.server.URL + "/" + name, int64(len(content)), fmt.Sprintf("%x", sha256.Sum256(content))}
}

func (r *rig) build(source Source, name string, content []byte) Build {
	return Build{Source: source, Archives: []Archive{{File: r.serve(name, content), From: "release", To: "bin"}}}
}

func (r *rig) setFault(fault func(http.ResponseWriter, *http.Request, []byte) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.fault = fault
}

func (r *rig) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	r.requests = append(r.requests, request.URL.Path[1:]+" "+request.Header.Get("Range"))
	content, fault := r.served[request.URL.Path], r.fault
	r.mu.Unlock()
	switch {
	case content == nil:
		http.NotFound(w, request)
	case fault == nil || request.URL.Path != "/"+ggml.WeightsFile || !fault(w, request, content):
		http.ServeContent(w, request, "", time.Time{}, bytes.NewReader(content))
	}
}

// asked returns the requests since it was last called.
func (r *rig) asked() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	all := strings.ReplaceAll(strings.Join(r.requests, ", "), " bytes=0-", "")
	r.requests = nil
	return all
}

func (r *rig) run(ctx context.Context, choice Choice) error {
	plan, err := r.Plan(ctx, choice)
	if err == nil {
		_, err = r.Run(ctx, plan)
	}
	return err
}

func (r *rig) model() string {
	r.t.Helper()
	stored, err := r.Profile.Settings()
	r.ok(err)
	return stored.Speech.WhisperModel
}

// succeeds runs a set-up, which must make the given requests and end with a model in use.
func (r *rig) succeeds(choice Choice, requests string) {
	r.t.Helper()
	r.ok(r.run(r.t.Context(), choice))
	if asked := r.asked(); asked != requests {
		r.t.Errorf("asked for %q, want %q", asked, requests)
	}
	if _, err := os.Stat(r.work()); !ggml.IsModel(r.model()) || err == nil {
		r.t.Errorf("the model is %s, and looking for the work folder gives %v", r.model(), err)
	}
}

// fails runs a set-up, which must fail with some words and leave the settings and the engine as they were.
func (r *rig) fails(ctx context.Context, choice Choice, words string) {
	r.t.Helper()
	if err := r.run(ctx, choice); err == nil || !strings.Contains(err.Error(), words) {
		r.t.Errorf("got %v, want an error about %q", err, words)
	}
	if _, err := os.Stat(r.Profile.SpeechEngine()); r.model() != "/before.bin" || err == nil {
		r.t.Errorf("the model is %s, and looking for an engine gives %v", r.model(), err)
	}
	r.asked()
}

const modelFiles = "config.json, vocab.json, model.safetensors"

func TestASecondSetUpDownloadsOnlyWhatIsDamaged(t *testing.T) {
	r := newRig(t)
	plan, err := r.Plan(t.Context(), Choice{})
	r.ok(err)
	if downloads := plan.Downloads(); len(downloads) != 3 || !downloads[1].IsSpare || downloads[2].Bytes < weightsSize || r.asked() != "" {
		t.Errorf("the plan is to download %+v", downloads)
	}
	r.succeeds(Choice{}, "makers.tar.gz, "+modelFiles)
	r.succeeds(Choice{}, "")
	r.ok(os.Truncate(r.model(), 1000))
	r.succeeds(Choice{}, modelFiles)
	r.succeeds(Choice{Engine: CondaForge}, "spare.zip")
}

func TestAnInterruptedDownloadGoesOn(t *testing.T) {
	r := newRig(t)
	r.setFault(func(w http.ResponseWriter, request *http.Request, content []byte) bool {
		_, _ = w.Write(content[:1000])
		_ = http.NewResponseController(w).Flush()
		<-request.Context().Done()
		return true
	})
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	r.Report = func(p Progress) {
		if strings.HasSuffix(p.Step, ggml.WeightsFile) && p.Done == 1000 {
			interrupt()
		}
	}
	r.fails(ctx, Choice{}, context.Canceled.Error())

	// A connection that drops is made again at once. This server does not take the first range.
	r.setFault(func(w http.ResponseWriter, request *http.Request, content []byte) bool {
		if request.Header.Get("Range") == "bytes=1000-" {
			_, _ = w.Write(content[:5000])
			_ = http.NewResponseController(w).Flush()
			panic(http.ErrAbortHandler)
		}
		return false
	})
	r.succeeds(Choice{}, "model.safetensors bytes=1000-, model.safetensors bytes=5000-")
}

func TestACorruptDownloadIsDeleted(t *testing.T) {
	r := newRig(t)
	for words, answer := range map[string]func([]byte) []byte{
		"does not have the expected SHA-256": func(content []byte) []byte { return bytes.Replace(content, []byte("1234"), []byte("1235"), 1) },
		"offers 18 bytes":                    func([]byte) []byte { return []byte("<p>Sign in to Wifi") },
	} {
		r.setFault(func(w http.ResponseWriter, _ *http.Request, content []byte) bool {
			_, _ = w.Write(answer(content))
			return true
		})
		r.fails(t.Context(), Choice{}, words)
	}
	r.setFault(nil)
	r.succeeds(Choice{}, "model.safetensors")
}

func TestTheSpareBuildIsForOneThatCannotBeHadOrDoesNotRun(t *testing.T) {
	r := newRig(t)
	r.Builds[0].Archives[0].SHA256 = "another"
	r.fails(t.Context(), Choice{}, "is corrupt")
	r.Builds[0].Archives[0].URL += "-gone"
	r.succeeds(Choice{}, "makers.tar.gz-gone, spare.zip, "+modelFiles)

	r = newRig(t)
	r.Builds[0] = r.build(Makers, "makers.tar.gz", packed("#!/bin/sh\nexit 127"))
	r.succeeds(Choice{}, "makers.tar.gz, spare.zip, "+modelFiles)
	if !slices.ContainsFunc(r.steps, func(step string) bool {
		return strings.Contains(step, "does not run on this system. Taking the build of conda-forge")
	}) {
		t.Errorf("the steps were %q", r.steps)
	}
}

func TestNothingChangesUnlessTheSampleIsUnderstood(t *testing.T) {
	r := newRig(t)
	r.Builds[0] = r.build(Makers, "makers.tar.gz", packed(standIn("Good afternoon, Renata")))
	r.fails(t.Context(), Choice{}, "did not understand the sample")
	r.fails(t.Context(), Choice{Model: "huge"}, `no model "huge"`)
	r.fails(t.Context(), Choice{Engine: "mine"}, "no such build")
}

func TestAModelFromAFolderAndAnEngineThatIsInstalled(t *testing.T) {
	r, folder := newRig(t), t.TempDir()
	put := func(dir, name string, content []byte) { r.ok(os.WriteFile(filepath.Join(dir, name), content, 0o700)) }
	put(os.Getenv("PATH"), "whisper-cli", []byte(standIn(sandbox.SpokenWords)))
	r.fails(t.Context(), Choice{From: folder + "-gone"}, "cannot be opened")
	r.fails(t.Context(), Choice{From: folder}, "no such Whisper model")
	for _, name := range []string{ggml.WeightsFile, ggml.ConfigFile} {
		put(folder, name, r.served["/"+name])
	}
	r.fails(t.Context(), Choice{From: folder}, "lacks vocab.json")
	put(folder, ggml.VocabularyFile, r.served["/"+ggml.VocabularyFile])
	r.succeeds(Choice{From: folder}, "")

	converted, err := os.ReadFile(r.model())
	r.ok(err)
	put(folder, "ggml-base.bin", converted)
	put(folder, "ggml-small.bin", converted)
	if err := r.run(t.Context(), Choice{From: folder}); err == nil || !strings.Contains(err.Error(), "several models") {
		t.Errorf("got %v", err)
	}
	if r.succeeds(Choice{From: folder, Model: "base"}, ""); r.model() != filepath.Join(folder, "ggml-base.bin") {
		t.Errorf("the model is %s", r.model())
	}
}

func TestOneSetUpAtATime(t *testing.T) {
	r := newRig(t)
	second := errors.New("not tried")
	r.Report = func(p Progress) {
		if p.Step == "Converting the model small" {
			second = r.run(t.Context(), Choice{})
		}
	}
	if r.succeeds(Choice{}, "makers.tar.gz, "+modelFiles); second == nil || !strings.Contains(second.Error(), "another wamcp") {
		t.Errorf("the second got %v", second)
	}
}
