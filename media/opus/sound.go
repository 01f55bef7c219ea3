package opus

import (
	"encoding/binary"
	"math"
	"slices"
	"time"
)

// A voice note's waveform is this many bars, each at most this high.
const (
	bars    = 64
	highest = 100
)

// SampleSize is the bytes of a sample in a file.
const SampleSize = 2

// Sound is mono audio at [Rate].
type Sound []int16

// Duration is how long s plays.
func (s Sound) Duration() time.Duration { return Length(int64(len(s))) }

// Length is how long a number of samples plays.
func Length(samples int64) time.Duration { return time.Duration(samples) * (time.Second / Rate) }

// Samples is how many samples play in a length of time.
func Samples(length time.Duration) int { return int(length / (time.Second / Rate)) }

// Waveform is what WhatsApp draws for a voice note: 64 bars from 0 to 100.
func (s Sound) Waveform() []byte {
	levels := make([]float64, bars)
	for i := range levels {
		part := s[i*len(s)/bars : (i+1)*len(s)/bars]
		for _, sample := range part {
			levels[i] += math.Abs(float64(sample)) / float64(len(part))
		}
	}
	waveform := make([]byte, bars)
	peak := max(slices.Max(levels), 1)
	for i, level := range levels {
		waveform[i] = byte(math.Round(level / peak * highest))
	}
	return waveform
}

// WAV is s as a 16-bit PCM file.
func (s Sound) WAV() []byte {
	const headerSize, formatSize, pcm, channels = 44, 16, 1, 1
	le := binary.LittleEndian
	size := uint32(len(s) * SampleSize)
	file := le.AppendUint32(append(make([]byte, 0, headerSize+size), "RIFF"...), headerSize-8+size)
	file = le.AppendUint32(append(file, "WAVEfmt "...), formatSize)
	file = le.AppendUint16(le.AppendUint16(file, pcm), channels)
	file = le.AppendUint32(le.AppendUint32(file, Rate), Rate*SampleSize)
	file = le.AppendUint16(le.AppendUint16(file, SampleSize), 8*SampleSize)
	file = le.AppendUint32(append(file, "data"...), size)
	file, _ = binary.Append(file, le, []int16(s)) // it fails only for a type of no fixed size
	return file
}
