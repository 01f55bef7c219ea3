package speech

import (
	"bytes"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
	"wamcp/media/opus"
)

// sound makes some seconds from a function of time.
func sound(seconds float64, at func(second float64) float64) opus.Sound {
	samples := make(opus.Sound, int(seconds*opus.Rate))
	for i := range samples {
		samples[i] = int16(at(float64(i) / opus.Rate))
	}
	return samples
}

func cut(t *testing.T, whole opus.Sound, longest time.Duration) (pieces []opus.Sound) {
	t.Helper()
	const wavHeader = 44
	raw := whole.WAV()[wavHeader:]
	for piece, err := range Pieces(io.NewSectionReader(bytes.NewReader(raw), 0, int64(len(raw))), longest) {
		if err != nil {
			t.Fatal(err)
		}
		pieces = append(pieces, piece)
	}
	if !slices.Equal(slices.Concat(pieces...), whole) {
		t.Fatalf("the %d pieces of %v do not make the whole", len(pieces), whole.Duration())
	}
	return pieces
}

func TestPiecesAreCutInPausesAndLoseNothing(t *testing.T) {
	const longest = 27 * time.Second
	random := rand.New(rand.NewPCG(1, 2))
	for _, seconds := range []float64{0, 0.01, 27, 27.01, 35, 53.9, 54.1, 200} {
		whole := sound(seconds, func(second float64) float64 {
			if isPause := math.Mod(second, 5.3) > 4.9; isPause {
				return 0
			}
			return 1000 + random.Float64()*5000
		})
		pieces := cut(t, whole, longest)
		for i, piece := range pieces {
			if piece.Duration() > longest || len(pieces) > 1 && piece.Duration() < 8*time.Second || i > 0 && piece[0] != 0 {
				t.Errorf("piece %d of %v s is %v long, and starts at the level %d", i, seconds, piece.Duration(), piece[0])
			}
		}
	}
}

func TestJudge(t *testing.T) {
	spoken, err := opus.Decode(bytes.NewReader(sandbox.SpokenNote().Data), time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	voice := func(second float64) float64 { return float64(spoken[int(second*opus.Rate)]) }
	random := rand.New(rand.NewPCG(1, 2))
	hiss := func(float64) float64 { return random.NormFloat64() * 1500 }
	hum := func(second float64) float64 { return 8000 * math.Sin(2*math.Pi*120*second) }
	for name, c := range map[string]struct {
		at   func(float64) float64
		want Sounds
	}{
		"silence":         {func(float64) float64 { return 0 }, Steady},
		"hiss":            {hiss, Steady},
		"hum":             {hum, Steady},
		"gusts":           {func(s float64) float64 { return hiss(s) * math.Mod(s, 1) }, Unvoiced},
		"a voice":         {voice, Voiced},
		"a faint voice":   {func(s float64) float64 { return voice(s) / 100 }, Voiced},
		"a voice in hiss": {func(s float64) float64 { return voice(s) + hiss(s) }, Voiced},
		"a voice in hum":  {func(s float64) float64 { return voice(s)/2 + hum(s) }, Voiced},
	} {
		if got := Judge(sound(5, c.at)); got != c.want {
			t.Errorf("%s is judged %d, want %d", name, got, c.want)
		}
	}
	if Judge(opus.Sound{1, 2, 3}) != Steady {
		t.Error("three samples have a sound")
	}
}

func TestWords(t *testing.T) {
	for heard, want := range map[string]string{
		" [MÚSICA DE FUNDO]\n":                        "",
		" (música) ♫ ... *risos* [Som de":             "",
		" Legendas pela comunidade Amara.org":         "",
		" Legenda Adriana Zanotto":                    "",
		"Chego às 8.\n Legendas por Paulo Montenegro": "Chego às 8.",
		"Foi fogo inimigo. [MÚSICA]\n Depois ligo.":   "Foi fogo inimigo. Depois ligo.",
		"Liga no (11) 90000-0001, são 2 * 3 * 4":      "Liga no (11) 90000-0001, são 2 * 3 * 4",
		"Que p*rra, manda o Pix hoje, c*ralho":        "Que p*rra, manda o Pix hoje, c*ralho",
		"O João (meu irmão) vai buscar. (risos)":      "O João (meu irmão) vai buscar.",
		" [Som de\n Chego às 8.\n (porta batendo)":    "Chego às 8.",
		"Posta a foto. Legenda: Feliz Natal.":         "Posta a foto. Legenda: Feliz Natal.",
		"Põe a legenda Feliz Natal":                   "Põe a legenda Feliz Natal",
	} {
		if got := Words(heard); got != want {
			t.Errorf("%q gives %q", heard, got)
		}
	}
	for words, want := range map[string]bool{"Obrigado.": true, "E aí": true, "Tchau, tchau!": true, "Inscreva-se no canal.": true, "Obrigado, Ana.": false, "Pode ser.": false} {
		if IsSignOff(words) != want {
			t.Errorf("%q is a sign-off: %v", words, !want)
		}
	}
}
