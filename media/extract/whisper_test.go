package extract

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/domain/settings"
	"wamcp/domain/whatsapp/sandbox"
	"wamcp/tests/need"
)

// scripted has a script in place of whisper-cli. Its models are files that hold their guess of the language,
// and it hears the given words, in which $language is the one that it was told.
func scripted(t *testing.T, quickGuess, mainGuess, words string) Processors {
	p := transcribing(t) // which whisper.cpp comes before
	model := func(guess string) string {
		language, probability, _ := strings.Cut(guess, " ")
		return input(t, fmt.Appendf(nil, "whisper_full_with_state: auto-detected language: %s (p = %s)\n", language, probability), "").Path
	}
	p.Speech.LanguageModel, p.Speech.WhisperModel = model(quickGuess), model(mainGuess)
	install(t, "whisper-cli", `case $5 in -dl) cat "$2" >&2;; -l) language=$6; echo "`+words+`" >words.txt;; esac`)
	return p
}

func TestARecordingIsHeardInItsOwnLanguage(t *testing.T) {
	for _, c := range []struct{ quick, main, asked, want string }{
		{quick: "pt 0.99", main: "es 0.99", want: "pt"},
		{quick: "es 0.60", main: "es 0.99", want: "pt"},
		{quick: "es 0.99", main: "es 0.99", want: "es"},
		{quick: "ru 0.95", main: "pt 0.90", want: "pt"},
		{quick: "ru 0.95", main: "ru 0.50", want: "pt"},
		{quick: "es 0.99", main: "es 0.99", asked: "en", want: "en"},
	} {
		in := input(t, sandbox.SpokenNote().Data, "audio/ogg")
		in.Language = c.asked
		if got := mustRead(t, scripted(t, c.quick, c.main, "in $language"), in); got.Text != "in "+c.want || got.Processor != "whisper.cpp" {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestWhatMayBeNoiseCountsOnlyInSoundThatIsTakenForTheLanguage(t *testing.T) {
	voice := input(t, sandbox.SpokenNote().Data, "audio/ogg")
	for _, c := range []struct {
		quick, main, heard string
		isKept             bool
	}{
		{"pt 0.4", "en 0.4", "Obrigado.", true},
		{"en 0.4", "pt 0.4", "Sim.", true},
		{"en 0.6", "en 0.6", "Pode ser.", true},
		{"en 0.6", "en 0.6", "Muito obrigado.", false},
		{"en 0.6", "en 0.6", "Hahaha. Hahaha.", false},
	} {
		got := mustRead(t, scripted(t, c.quick, c.main, c.heard), voice)
		if (got.Text == c.heard) != c.isKept || strings.Contains(got.Note, "no words could be made out: 0:00 to 0:0") == c.isKept {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestAShortWindowIsOnlyForAModelThatBearsIt(t *testing.T) {
	voice := input(t, sandbox.SpokenNote().Data, "audio/ogg")
	voice.Language = "pt"
	const window = "${14}"
	if got := mustRead(t, scripted(t, "pt 1", "pt 1", "in "+window), voice); got.Text != "in 512" {
		t.Errorf("got %+v", got)
	}
	if got := mustRead(t, scripted(t, "pt 1", "pt 1", "Não lembro, não lembro. In "+window), voice); !strings.HasSuffix(got.Text, "In 1500") {
		t.Errorf("after a repeat: %+v", got)
	}
	large := scripted(t, "pt 1", "pt 1", "in "+window)
	header, _ := binary.Append([]byte("lmgg"), binary.LittleEndian, []int32{51866, 1500, 1280, 20, 32, 448, 1280, 20, 4, 128, 2007})
	large.Speech.WhisperModel = input(t, header, "").Path
	if got := mustRead(t, large, voice); got.Text != "in 1500" {
		t.Errorf("with a large model: %+v", got)
	}
}

func TestAnEngineThatFailsIsAnError(t *testing.T) {
	p, voice := scripted(t, "pt 1", "pt 1", ""), input(t, sandbox.SpokenNote().Data, "audio/ogg")
	for _, script := range []string{"exit 0", "exit 3", `[ "$5" != -dl ] || cat "$2" >&2`} {
		install(t, "whisper-cli", script)
		mustRefuse(t, p, voice, domain.ProcessorUnavailable, "gave no transcript")
	}
	p.Speech.WhisperModel += ".gone"
	mustRefuse(t, p, voice, domain.ProcessorUnavailable, "cannot be found")
}

func TestUnaskedWorkGivesWay(t *testing.T) {
	p := scripted(t, "pt 1", "pt 1", "")
	// The priority is lowered just after the start, so the script waits for that.
	install(t, "whisper-cli", `[ "$5" = -l ] || exit 0; for try in $(seq 600); do [ "$(nice)" -ge 10 ] && break; sleep 0.1; done; echo "nice $(nice)" >words.txt`)
	in := input(t, sandbox.SpokenNote().Data, "audio/ogg")
	in.Language, p.Speech.Unasked = "pt", true
	var niceness int
	if _, err := fmt.Sscanf(mustRead(t, p, in).Text, "nice %d", &niceness); err != nil || niceness < 10 {
		t.Errorf("it ran at a nice value of %d (%v)", niceness, err)
	}
}

// recorded is a voice note that ffmpeg makes with a filter graph, whose input is the sandbox's spoken note.
func recorded(t *testing.T, graph string) Input {
	t.Helper()
	cmd := exec.Command(need.Program(t, "ffmpeg"), "-v", "error", "-i", "-", "-filter_complex", graph,
		"-ac", "1", "-ar", "16000", "-c:a", "libopus", "-b:a", "18k", "-application", "voip", "-compression_level", "0", "-f", "ogg", "-")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(sandbox.SpokenNote().Data), os.Stderr
	note, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return input(t, note, "audio/ogg")
}

func TestARealEngine(t *testing.T) {
	if testing.Short() {
		t.Skip("it transcribes")
	}
	t.Parallel()
	engine, model := need.Speech(t, "tiny")
	p := Processors{Speech: Speech{Speech: settings.Speech{WhisperModel: model}, EngineFolder: engine}}
	for graph, times := range map[string]int{
		"anullsrc=d=20":                                           0,
		"anoisesrc=d=8:c=pink:seed=1":                             0,
		"anoisesrc=d=8:c=brown:seed=1,tremolo=f=2:d=0.9":          0,
		"sine=440:d=6:beep_factor=2,tremolo=f=1:d=1":              0,
		"anoisesrc=d=6:c=pink:a=0.1:seed=1[noise];[0][noise]amix": 1,
		"volume=-30dB":                                            1,
		// It is said at the start and at the end of two minutes.
		"asplit[a][b];[b]adelay=114000[late];[a][late]amix=normalize=0": 2,
	} {
		got := mustRead(t, p, recorded(t, graph))
		if strings.Count(got.Text, "trocar o recheio") != times || len(got.Text) > times*2*len(sandbox.SpokenWords) {
			t.Errorf("%s: got %+v", graph, got)
		}
	}

	whole, err := os.ReadFile(model)
	if err != nil {
		t.Fatal(err)
	}
	p.Speech.WhisperModel = filepath.Join(t.TempDir(), "cut.bin")
	if err := os.WriteFile(p.Speech.WhisperModel, whole[:len(whole)/2], 0o600); err != nil {
		t.Fatal(err)
	}
	mustRefuse(t, p, input(t, sandbox.SpokenNote().Data, "audio/ogg"), domain.ProcessorUnavailable, "may be damaged")
}
