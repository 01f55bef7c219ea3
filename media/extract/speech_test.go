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

func TestWhisperIsPreferredToAnEndpoint(t *testing.T) {
	p, voice := transcribing(t), input(t, sandbox.Silence(1), "audio/ogg")
	p.Speech.WhisperModel = input(t, nil, "").Path
	install(t, "whisper-cli", `printf ' %s\n %s\n' "$(head -c 4 sound.wav)" "$*" >words.txt`)
	want := "RIFF -m " + p.Speech.WhisperModel + " -f sound.wav -l auto -np -otxt -of words"
	if got := mustRead(t, p, voice); got.Text != want || got.Processor != "whisper.cpp" {
		t.Errorf("got %+v", got)
	}
	install(t, "whisper-cli", "exit 0")
	mustRefuse(t, p, input(t, sandbox.Silence(1), "audio/ogg"), domain.ProcessorUnavailable, "gave no transcript")
	p.Speech.WhisperModel += ".gone"
	mustRefuse(t, p, voice, domain.ProcessorUnavailable, "cannot be found")
}

func TestFFmpeg(t *testing.T) {
	needs(t, ffmpeg)
	t.Parallel()
	dir, p := t.TempDir(), transcribing(t)
	made := exec.Command("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "sine=d=2.2:r=8000", "-f", "lavfi", "-i", "color=s=16x16:d=2.2:r=1",
		"-f", "lavfi", "-i", fmt.Sprint("anullsrc=r=100:cl=mono:d=", MaxSpeech.Seconds()+5),
		"-map", "0", "-map", "1", "-c:v", "mpeg4", "video.mp4", "-map", "1", "-c:v", "mpeg4", "mute.mp4", "-map", "0", "song.flac", "-map", "2", "long.wav")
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
	mustRefuse(t, p, file("long.wav", "audio/wav"), domain.TooLarge, "13 minutes")

	// A playlist is neither followed nor passed off as a transcript.
	if err := os.WriteFile(filepath.Join(dir, "list"), []byte("ffconcat version 1.0\nfile song.flac\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	mustRefuse(t, p, file("list", "audio/mpeg"), domain.MediaUnavailable, "no sound")
}
