package extract

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/domain/settings"
	"wamcp/domain/whatsapp/sandbox"
	"wamcp/media/opus"
)

const testKey = "invented-key"

func endpointThat(t *testing.T, answers http.HandlerFunc) Processors {
	server := httptest.NewServer(answers)
	t.Cleanup(server.Close)
	return Processors{Speech: Speech{Speech: settings.Speech{URL: server.URL + "/v1", Model: "a-model", Key: testKey}}}
}

// transcribing has an endpoint that answers with the length of a WAV and its language.
func transcribing(t *testing.T) Processors {
	return endpointThat(t, func(w http.ResponseWriter, r *http.Request) {
		file, header, err := r.FormFile("file")
		if err != nil {
			t.Error(err)
			return
		}
		wav, _ := io.ReadAll(file)
		got := fmt.Sprintln(r.URL.Path, r.Header.Get("Authorization"), r.FormValue("model"), header.Filename, string(wav[:4]))
		if want := "/v1/audio/transcriptions Bearer " + testKey + " a-model sound.wav RIFF\n"; got != want {
			t.Errorf("the request was %q", got)
		}
		fmt.Fprintf(w, `{"text": " %d s %s"}`, len(wav)/2/opus.Rate, r.FormValue("language"))
	})
}

func TestEndpoint(t *testing.T) {
	t.Parallel()
	p, voice := transcribing(t), sandbox.Silence(2)
	in := input(t, voice, "application/octet-stream")
	in.Language = "pt"
	for _, p.Speech.URL = range []string{p.Speech.URL, p.Speech.URL + "/audio/transcriptions"} {
		if got := mustRead(t, p, in); got.Text != "2 s pt" || got.Processor != "speech_endpoint" || got.Note != "" {
			t.Errorf("got %+v", got)
		}
	}
	mustRefuse(t, p, input(t, voice[:len(voice)-5], "audio/ogg"), domain.MediaUnavailable, "cut short")
	mustRefuse(t, p, input(t, nil, "audio/ogg"), domain.MediaUnavailable, "empty")
	if p.Speech.Unasked = true; p.Speech.Check() == nil {
		t.Error("the endpoint may be used unasked")
	}
}

func TestEndpointFailuresNeverQuoteTheKey(t *testing.T) {
	t.Parallel()
	elsewhere := endpointThat(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") })
	voice := input(t, sandbox.Silence(1), "audio/ogg")
	for status, want := range map[int]struct {
		code  domain.Code
		words string
	}{
		0:   {words: "cannot be reached"},
		200: {words: "holds no transcript"},
		307: {words: "HTTP 307"},
		401: {words: "refused the key"},
		413: {domain.TooLarge, "too long"},
		429: {domain.RateLimited, "no more for now"},
		500: {words: "HTTP 500"},
	} {
		p := endpointThat(t, func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			if status == 0 {
				panic(http.ErrAbortHandler)
			}
			w.Header().Set("Location", elsewhere.Speech.URL)
			w.WriteHeader(status)
			fmt.Fprintf(w, `{"error": %q}`, r.Header.Get("Authorization"))
		})
		if said := mustRefuse(t, p, voice, cmp.Or(want.code, domain.ProcessorUnavailable), want.words); strings.Contains(said, testKey) {
			t.Errorf("HTTP %d: %s", status, said)
		}
	}
}

func TestAnotherMachineIsNamedAndNotUsedOffline(t *testing.T) {
	t.Parallel()
	speech := Speech{Speech: settings.Speech{URL: "https://speech.example/v1"}}
	if listed := (Processors{Speech: speech}).List()[1]; !listed.Available || !strings.Contains(listed.Note.Hint, "Audio leaves this machine: it is transcribed by speech.example") {
		t.Errorf("listed as %+v", listed)
	}
	if speech.Offline = true; !domain.HasCode(speech.Check(), domain.ProcessorUnavailable) {
		t.Error("it may be used offline")
	}
}

func TestTheEndpointIsAskedForAModelThatItHas(t *testing.T) {
	t.Parallel()
	for chosen, want := range map[settings.Speech]string{
		{URL: "https://api.openai.com/v1"}:                        "gpt-transcribe",
		{URL: "https://EU.api.openai.com/v1", Model: "whisper-1"}: "whisper-1 gpt-transcribe whisper-large-v3-turbo",
		{URL: "https://api.groq.com/openai/v1"}:                   "whisper-large-v3-turbo",
		{URL: "https://api.groq.com/openai/v1", Model: "other"}:   "other",
		{URL: "https://notopenai.com/v1"}:                         "whisper-1 gpt-transcribe whisper-large-v3-turbo",
	} {
		if got := strings.Join(Speech{Speech: chosen}.models(), " "); got != want {
			t.Errorf("%+v: got %s", chosen, got)
		}
	}
	for has, want := range map[string]string{"whisper-1": "language=pt languages=", "gpt-transcribe": "language= languages=pt", "whisper-large-v3-turbo": "language=pt languages="} {
		p := endpointThat(t, func(w http.ResponseWriter, r *http.Request) {
			if r.FormValue("model") != has {
				http.NotFound(w, r)
				return
			}
			fmt.Fprintf(w, `{"text": "language=%s languages=%s"}`, r.FormValue("language"), r.FormValue("languages[]"))
		})
		in := input(t, sandbox.SpokenNote().Data, "audio/ogg")
		in.Language = "pt"
		mustRefuse(t, p, in, domain.ProcessorUnavailable, "may not have the model")
		if p.Speech.Model = ""; mustRead(t, p, in).Text != want {
			t.Errorf("an endpoint with %s was not asked for %s", has, want)
		}
	}
}

func TestAnHourGoesToTheEndpointInPieces(t *testing.T) {
	if testing.Short() {
		t.Skip("it decodes an hour")
	}
	t.Parallel()
	lines, seconds := strings.Split(mustRead(t, transcribing(t), input(t, sandbox.Silence(3600), "audio/ogg")).Text, "\n"), 0
	for _, line := range lines {
		length, err := strconv.Atoi(strings.TrimSuffix(line, " s"))
		if err != nil || length > 300 {
			t.Fatalf("a piece was heard as %q", line)
		}
		seconds += length
	}
	if seconds <= 3600-len(lines) || seconds > 3600 { // each is rounded down
		t.Errorf("%d pieces had %d s", len(lines), seconds)
	}
}

func TestAnEndpointsSignOffIsKeptOnlyForAVoice(t *testing.T) {
	t.Parallel()
	p := endpointThat(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"text": " Obrigado."}`) })
	silent, spoken := mustRead(t, p, input(t, sandbox.Silence(3), "audio/ogg")), mustRead(t, p, input(t, sandbox.SpokenNote().Data, "audio/ogg"))
	if silent.Text != "" || !strings.Contains(silent.Note, "No words") || spoken.Text != "Obrigado." {
		t.Errorf("got %+v and %+v", silent, spoken)
	}
}

func TestFFmpeg(t *testing.T) {
	needs(t, ffmpeg)
	t.Parallel()
	dir, p := t.TempDir(), transcribing(t)
	made := exec.Command("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "sine=d=2.2:r=8000", "-f", "lavfi", "-i", "color=s=16x16:d=2.2:r=1",
		"-map", "0", "-map", "1", "-c:v", "mpeg4", "video.mp4", "-map", "1", "-c:v", "mpeg4", "mute.mp4", "-map", "0", "song.flac")
	made.Dir = dir
	if out, err := made.CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	file := func(name, mime string) Input {
		return Input{Path: filepath.Join(dir, name), Mime: mime, Scratch: t.TempDir()}
	}
	for name, mime := range map[string]string{"video.mp4": "application/octet-stream", "song.flac": "audio/flac"} {
		if got := mustRead(t, p, file(name, mime)); got.Text != "2 s" {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	mustRefuse(t, p, file("mute.mp4", "video/mp4"), domain.MediaUnavailable, "no sound")

	// A playlist is neither followed nor passed off as a transcript.
	if err := os.WriteFile(filepath.Join(dir, "list"), []byte("ffconcat version 1.0\nfile song.flac\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	mustRefuse(t, p, file("list", "audio/mpeg"), domain.MediaUnavailable, "no sound")
}
