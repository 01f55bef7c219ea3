package picture

import (
	"encoding/binary"
	"testing"
)

// FuzzMetadata covers this package's own parsers. The pixels are left to the image libraries.
func FuzzMetadata(f *testing.F) {
	f.Add(photo(f, binary.LittleEndian, 6))
	f.Add([]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\x16eXIfMM\x00*\x00\x00\x00\x08\x00\x01\x88\x25\x00\x04\x00\x00\x00\x01\x00\x00\x00\x00"))
	f.Add([]byte("RIFF\x00\x00\x00\x00WEBPVP8X\x01\x00\x00\x00\x02\x00EXIF\x08\x00\x00\x00II*\x00\xFF\xFF\xFF\xFF"))
	f.Fuzz(func(t *testing.T, file []byte) {
		IsAnimatedWebP(file)
		HasGPSTags(file)
		if turn := orientation(file); turn < 1 || turn > 8 {
			t.Errorf("orientation %d", turn)
		}
		if bare, _ := withoutMetadata(file); exif(bare) != nil || len(bare) > len(file) {
			t.Errorf("the metadata was not removed: %q", bare)
		}
	})
}
