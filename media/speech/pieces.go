// Package speech has what transcription needs to know of sound and of Whisper's habits: where to cut a
// recording, whether a piece may hold a voice, and which of the words heard were not said.
package speech

import (
	"encoding/binary"
	"io"
	"iter"
	"time"

	"wamcp/media/opus"
)

const (
	// pauseSearch is how much sound is searched for a pause in which to cut.
	pauseSearch = 8 * time.Second
	// pause is longer than the silence inside a word.
	pause = 300 * time.Millisecond
)

// Pieces cuts raw sound, which is little-endian samples at [opus.Rate], into pieces of at most a length.
// Each cut is in the quietest moment near it. The pieces are about equal, since a very short one is heard badly.
func Pieces(raw *io.SectionReader, longest time.Duration) iter.Seq2[opus.Sound, error] {
	most := int64(opus.Samples(longest))
	return func(yield func(opus.Sound, error) bool) {
		for start, total := int64(0), raw.Size()/opus.SampleSize; start < total; {
			rest := total - start
			count := (rest + most - 1) / most
			piece := make(opus.Sound, min(rest, most, rest/count+int64(opus.Samples(pauseSearch/2))))
			if err := binary.Read(io.NewSectionReader(raw, start*opus.SampleSize, rest*opus.SampleSize), binary.LittleEndian, []int16(piece)); err != nil {
				yield(nil, err)
				return
			}
			if count > 1 {
				from := max(len(piece)/2, len(piece)-opus.Samples(pauseSearch))
				piece = piece[:from+quietest(piece[from:])]
			}
			if !yield(piece, nil) {
				return
			}
			start += int64(len(piece))
		}
	}
}

// quietest returns the middle of the quietest pause in sound. Of equals it takes the last.
func quietest(sound opus.Sound) (at int) {
	width := min(opus.Samples(pause), len(sound))
	var energy, least int64
	for i, sample := range sound {
		energy += int64(sample) * int64(sample)
		if i >= width {
			energy -= int64(sound[i-width]) * int64(sound[i-width])
		}
		if i < width || energy <= least {
			least, at = energy, i+1-width/2
		}
	}
	return at
}
