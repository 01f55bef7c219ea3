package opus_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os/exec"
	"slices"
	"testing"
	"time"

	"wamcp/media/opus"
	"wamcp/tests/need"
)

func ffmpeg(t *testing.T, input []byte, args ...string) []byte {
	t.Helper()
	need.Program(t, "ffmpeg")
	cmd := exec.Command("ffmpeg", slices.Concat([]string{"-v", "error"}, args, []string{"-"})...)
	cmd.Stdin = bytes.NewReader(input)
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// recording is a second of a tone and a second of silence.
func recording(t *testing.T, codec ...string) []byte {
	t.Helper()
	return ffmpeg(t, nil, slices.Concat([]string{"-f", "lavfi", "-i", "sine=440:d=1,apad=whole_dur=2", "-c:a"}, codec, []string{"-f", "ogg"})...)
}

func TestDecode(t *testing.T) {
	for _, codec := range [][]string{
		{"libopus", "-b:a", "16k", "-application", "voip", "-frame_duration", "120"},
		{"libopus", "-b:a", "96k", "-ac", "2"},
	} {
		sound, err := opus.Decode(bytes.NewReader(recording(t, codec...)), time.Minute)
		if err != nil || (sound.Duration()-2*time.Second).Abs() > 5*time.Millisecond {
			t.Fatalf("%v: %v of sound, %v", codec, sound.Duration(), err)
		}
		if bars := sound.Waveform(); len(bars) != 64 || slices.Max(bars) != 100 || slices.Min(bars[2:30]) < 70 || slices.Max(bars[36:]) > 3 {
			t.Errorf("%v: waveform %v", codec, bars)
		}
		want, _ := binary.Append(nil, binary.LittleEndian, sound)
		if got := ffmpeg(t, sound.WAV(), "-i", "-", "-ar", "16000", "-ac", "1", "-f", "s16le"); !bytes.Equal(got, want) {
			t.Errorf("%v: ffmpeg reads other samples from the WAV", codec)
		}
	}
}

func TestRefusals(t *testing.T) {
	good := recording(t, "libopus")
	flipped := slices.Clone(good)
	flipped[len(good)/2] ^= 1
	for name, c := range map[string]struct {
		file    []byte
		longest time.Duration
		want    error
	}{
		"text":         {[]byte("bom dia"), time.Minute, opus.ErrNotOpus},
		"another kind": {recording(t, "flac"), time.Minute, opus.ErrNotOpus},
		"header alone": {good[:47], time.Minute, opus.ErrDamaged},
		"cut short":    {good[:len(good)-5], time.Minute, opus.ErrDamaged},
		"a bit wrong":  {flipped, time.Minute, opus.ErrDamaged},
		"too long":     {good, time.Second, opus.ErrTooLong},
	} {
		if _, err := opus.Decode(bytes.NewReader(c.file), c.longest); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}
