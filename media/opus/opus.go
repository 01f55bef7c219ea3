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
	var sound Sound
	start, end, err := Stream(r, longest, func(frame Sound) { sound = append(sound, frame...) })
	if err != nil {
		return nil, err
	}
	return sound[start:end], nil
}

// Stream passes each frame of a recording to take, which must not keep it. The recording is the samples from start up to end:
// the encoder added the others.
func Stream(r io.Reader, longest time.Duration, take func(frame Sound)) (start, end int64, err error) {
	ogg, header, err := oggreader.NewWith(r)
	if err != nil || header.Channels > 2 {
		return 0, 0, ErrNotOpus
	}
	decoder, err := opus.NewDecoderWithOutput(Rate, 1)
	if err != nil {
		return 0, 0, err
	}
	const ratio = oggRate / Rate
	start = int64(header.PreSkip) / ratio
	var samples int64
	frame := make(Sound, longestPacket)
	for {
		packet, page, err := ogg.ParseNextPacket()
		switch {
		case errors.Is(err, io.EOF) && start < end:
			return start, end, nil
		case err != nil:
			return 0, 0, fmt.Errorf("%w: %w", ErrDamaged, err)
		case len(packet) == 0, bytes.HasPrefix(packet, []byte("OpusTags")):
			continue
		}
		n, err := decoder.DecodeToInt16(packet, frame)
		if err != nil {
			return 0, 0, fmt.Errorf("%w: %w", ErrDamaged, err)
		}
		if samples += int64(n); Length(samples) > longest {
			return 0, 0, ErrTooLong
		}
		take(frame[:n])
		// The encoder pads by less than a packet, so a position that would cut off more is wrong.
		end = max(int64(min(page.GranulePosition/ratio, uint64(samples))), samples-longestPacket)
	}
}
