package extract

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"wamcp/domain/store/files"
	"wamcp/media/opus"
)

// decode writes a recording to the scratch folder as raw sound, since an hour of that takes 115 MB.
// So a damaged or overlong one is refused before any of it is transcribed. The caller calls done when it has read it.
func decode(ctx context.Context, s source) (raw *io.SectionReader, done func(), err error) {
	file, err := os.OpenFile(filepath.Join(s.Scratch, "sound.raw"), os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, nil, err
	}
	start, end, err := decodeOpus(ctx, s, file)
	if errors.Is(err, opus.ErrNotOpus) {
		end, err = decodeOther(ctx, s, file)
	}
	if err != nil {
		_ = file.Close()
		return nil, nil, err
	}
	return io.NewSectionReader(file, start*opus.SampleSize, (end-start)*opus.SampleSize), func() { _ = file.Close() }, nil
}

func decodeOpus(ctx context.Context, s source, into *os.File) (start, end int64, err error) {
	out := bufio.NewWriter(into) // it keeps its first error for Flush
	start, end, err = opus.Stream(bufio.NewReader(files.WithContext(ctx, s.file)), MaxSpeech, func(frame opus.Sound) {
		_ = binary.Write(out, binary.LittleEndian, []int16(frame))
	})
	switch {
	case errors.Is(err, opus.ErrTooLong):
		return 0, 0, errTooLong()
	case errors.Is(err, opus.ErrDamaged):
		return 0, 0, unreadable("%v", opus.ErrDamaged)
	case err != nil:
		return 0, 0, err
	}
	return start, end, out.Flush()
}

func decodeOther(ctx context.Context, s source, into *os.File) (samples int64, err error) {
	if _, err := ffmpeg.find(); err != nil {
		return 0, err
	}
	arguments := ffmpegArguments(s.Path, soundContainers, "-vn", "-t", fmt.Sprint(MaxSpeech.Seconds()+1), "-ar", fmt.Sprint(opus.Rate), "-ac", "1", "-f", "s16le")
	failure := ffmpeg.runWith(ctx, s.Scratch, streams{output: into}, arguments...)
	info, err := into.Stat()
	if err != nil {
		return 0, err
	}
	if samples = info.Size() / opus.SampleSize; failure != nil || samples == 0 {
		return 0, unreadable("ffmpeg found no sound in the file: it has none, or is damaged")
	}
	return samples, CheckLength(opus.Length(samples))
}
