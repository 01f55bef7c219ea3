package speech

import (
	"math"
	"slices"

	"wamcp/media/opus"
)

// Sounds is what a piece sounds like.
type Sounds int

// What a piece may sound like. Only Steady is sure to hold no words.
const (
	// Steady is silence, or a noise or tone that does not change.
	Steady Sounds = iota
	// Unvoiced is sound with no pitch of a voice: wind, clatter, or a whisper.
	Unvoiced
	// Voiced has such a pitch. So do music and animals.
	Voiced
)

// Sound is judged at half its rate, in frames of 40 ms that start every 20 ms.
const (
	judgedRate = opus.Rate / 2
	frameSize  = judgedRate * 40 / 1000
	frameStep  = frameSize / 2
)

const (
	lowestPitch, highestPitch = 70, 450 // in hertz
	// leastRise is how many decibels the loud frames of speech stand above its quiet ones, even under as much noise.
	leastRise = 4
	// periodic is how well a voiced frame matches itself one period later, from 0 to 1.
	periodic = 0.7
	// syllable is how many frames in a row a vowel takes.
	syllable = 4
)

// Judge says what a piece sounds like.
func Judge(piece opus.Sound) Sounds {
	// Rumble hides a voice in the bass, and hiss hides it in the treble, so each is looked at alone.
	bass := make([]float32, len(piece)/2) // about 170 to 900 Hz
	treble := make([]float32, len(bass))
	var previous, rumble, smooth, smoother float32
	for i := range bass {
		sample := (float32(piece[2*i]) + float32(piece[2*i+1])) / 2
		rumble += (sample - rumble) / 8
		smooth += (sample - rumble - smooth) / 2
		smoother += (smooth - smoother) / 2
		bass[i], treble[i] = smoother, sample-previous
		previous = sample
	}
	loudInBass, loudInTreble := loudFrames(bass), loudFrames(treble)
	sounds := Steady
	var loud, voiced int // frames in a row
	for i := range loudInBass {
		if !loudInBass[i] && !loudInTreble[i] {
			loud, voiced = 0, 0
			continue
		}
		if loud++; loud == syllable {
			sounds = Unvoiced
		}
		if voiced++; !hasPitch(bass[i*frameStep:][:frameSize]) {
			voiced = 0
		}
		if voiced == syllable {
			return Voiced
		}
	}
	return sounds
}

// loudFrames tells which frames stand out from the quietest tenth.
func loudFrames(signal []float32) []bool {
	var energies []float32
	for start := 0; start+frameSize <= len(signal); start += frameStep {
		frame := signal[start:][:frameSize]
		energies = append(energies, dot(frame, frame))
	}
	if len(energies) == 0 {
		return nil
	}
	const inaudible = frameSize * 2 * 2 // samples of 2 in 32,768
	floor := max(slices.Sorted(slices.Values(energies))[len(energies)/10], inaudible)
	threshold := floor * float32(math.Pow(10, leastRise/10.0))
	loud := make([]bool, len(energies))
	for i, energy := range energies {
		loud[i] = energy > threshold
	}
	return loud
}

// hasPitch reports whether a frame repeats at the period of some voice.
func hasPitch(frame []float32) bool {
	for period := judgedRate / highestPitch; period <= judgedRate/lowestPitch; period++ {
		early, late := frame[:len(frame)-period], frame[period:]
		if match := float64(dot(early, late)); match > 0 && match > periodic*math.Sqrt(float64(dot(early, early))*float64(dot(late, late))) {
			return true
		}
	}
	return false
}

func dot(a, b []float32) (sum float32) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}
