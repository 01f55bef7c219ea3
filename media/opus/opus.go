// Package opus decodes voice notes, which are Opus in an Ogg container.
package opus

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/pion/opus"
	"github.com/pion/opus/pkg/oggreader"
)

const (
	// Rate is the number of samples in a second of a [Sound], and what speech models expect.
	Rate = 16_000
	// oggRate is the rate at which an Ogg Opus stream counts, whatever was recorded.
	oggRate       = 48_000
	longestPacket = 120 * Rate / 1000
)

// The reasons for which Decode refuses a file.
var (
	ErrNotOpus = errors.New("not Ogg Opus")
	ErrDamaged = errors.New("the recording is damaged or cut short")
	ErrTooLong = errors.New("the recording is too long")
)

// Decode reads a whole recording of at most the given length.
func Decode(r io.Reader, longest time.Duration) (Sound, error) {
	ogg, header, err := oggreader.NewWith(r)
	if err != nil || header.Channels > 2 {
		return nil, ErrNotOpus
	}
	decoder, err := opus.NewDecoderWithOutput(Rate, 1)
	if err != nil {
		return nil, err
	}
	var sound Sound
	var end uint64
	frame := make([]int16, longestPacket)
	for {
		packet, page, err := ogg.ParseNextPacket()
		switch {
		case errors.Is(err, io.EOF):
			return trim(sound, uint64(header.PreSkip), end)
		case err != nil:
			return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
		case len(packet) == 0, bytes.HasPrefix(packet, []byte("OpusTags")):
			continue
		}
		n, err := decoder.DecodeToInt16(packet, frame)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
		}
		sound = append(sound, frame[:n]...)
		end = page.GranulePosition
		if sound.Duration() > longest {
			return nil, ErrTooLong
		}
	}
}

// trim drops what the encoder added at both ends.
func trim(sound Sound, start, end uint64) (Sound, error) {
	const ratio = oggRate / Rate
	start /= ratio
	end = min(end/ratio, uint64(len(sound)))
	if start >= end {
		return nil, ErrDamaged
	}
	return sound[start:end], nil
}
