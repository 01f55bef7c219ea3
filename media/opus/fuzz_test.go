package opus_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"testing"
	"time"

	"wamcp/media/opus"
)

// oggPage wraps a packet of less than 255 bytes.
func oggPage(flags byte, granule uint64, packet []byte) []byte {
	page := binary.LittleEndian.AppendUint64([]byte{'O', 'g', 'g', 'S', 0, flags}, granule)
	page = slices.Concat(page, make([]byte, 12), []byte{1, byte(len(packet))}, packet)
	var checksum uint32
	for _, b := range page {
		checksum ^= uint32(b) << 24
		for range 8 {
			checksum = checksum<<1 ^ checksum>>31*0x04C11DB7
		}
	}
	binary.LittleEndian.PutUint32(page[22:], checksum)
	return page
}

// FuzzDecode builds the pages itself, since few changes to a whole file would pass their checksums.
func FuzzDecode(f *testing.F) {
	const head = "OpusHead\x01\x01\x00\x00\x80\xBB\x00\x00\x00\x00\x00"
	f.Add([]byte(head), []byte{0xF8, 0xFF, 0xFE}, uint64(960)) // 20 ms of silence
	f.Add([]byte(head), []byte{0x0B, 0x02, 1, 2, 3, 4}, uint64(1<<63))
	f.Fuzz(func(t *testing.T, head, packet []byte, granule uint64) {
		const longest = 100 * time.Millisecond
		file := slices.Concat(oggPage(2, 0, head[:min(len(head), 254)]), oggPage(4, granule, packet[:min(len(packet), 254)]))
		sound, err := opus.Decode(bytes.NewReader(file), longest)
		switch {
		case errors.Is(err, opus.ErrNotOpus), errors.Is(err, opus.ErrDamaged), errors.Is(err, opus.ErrTooLong):
		case err != nil:
			t.Errorf("an error of no known kind: %v", err)
		case len(sound) == 0 || sound.Duration() > longest || slices.Max(sound.Waveform()) > 100:
			t.Errorf("%v of sound, with the waveform %v", sound.Duration(), sound.Waveform())
		}
	})
}
