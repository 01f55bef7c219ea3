package mp4

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"testing"
	"time"
)

func sample(tb testing.TB, name string) []byte {
	tb.Helper()
	file, err := os.ReadFile("testdata/" + name + ".mp4")
	if err != nil {
		tb.Fatal(err)
	}
	return file
}

func TestVideosAreMeasuredAndLoseTheirLocation(t *testing.T) {
	for name, test := range map[string]struct {
		width, height int
		secrets       []string
	}{
		"turned":    {48, 64, []string{"-23.5505", "Casa"}},
		"route":     {64, 48, []string{"GPS -23.5505", "loci", "Casa"}},
		"fragments": {64, 48, []string{"loci", "Casa"}},
	} {
		file := slices.Concat(sample(t, name), []byte("\x00\x00\x00\x0buuidXMP"), []byte("a maker's trailer"))
		secrets := slices.Concat(test.secrets, []string{"XMP", "trailer"})
		original := slices.Clone(file)
		video, sent, err := ForSending(file)
		if err != nil || video.Width != test.width || video.Height != test.height || video.Duration.Round(time.Second) != 3*time.Second {
			t.Errorf("%s: %+v, %v", name, video, err)
		}
		for _, secret := range secrets {
			if had, has := bytes.Contains(original, []byte(secret)), bytes.Contains(sent, []byte(secret)); !had || has {
				t.Errorf("%s: %q was there: %t, and is: %t", name, secret, had, has)
			}
		}
		if again, _, err := ForSending(sent); err != nil || again != video {
			t.Errorf("%s, read again: %+v, %v", name, again, err)
		}
	}
}

func TestDataOfNoTrackIsErased(t *testing.T) {
	const position = "freeGPS -23.5505"
	file, err := os.ReadFile("testdata/phone.mov")
	if err != nil {
		t.Fatal(err)
	}
	file = slices.Concat(file, []byte("\x00\x00\x00\x18mdat"+position))
	if _, sent, err := ForSending(file); err != nil || bytes.Contains(sent, []byte("-23.5505")) {
		t.Errorf("the position is there, or: %v", err)
	}
}

// Work for each track that went over the whole file would take hours here.
func TestAVideoOfCountlessTracks(t *testing.T) {
	const count = 200_000
	pack := func(name string, parts ...[]byte) []byte {
		body := slices.Concat(parts...)
		return slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(8+len(body))), []byte(name), body)
	}
	empty := make([]byte, 12)
	track := pack("trak", pack("mdia", pack("minf", pack("stbl", pack("stco", empty), pack("stsz", empty), pack("stsc", empty)))))
	file := sample(t, "route")
	whole, _ := open(file)
	movie := whole.find("moov")
	longer := pack("moov", movie.body, bytes.Repeat(track, count))
	movie.blank()
	if _, _, err := ForSending(slices.Concat(file, longer, bytes.Repeat(pack("free"), count))); err != nil {
		t.Error(err)
	}
}

func TestAStillLosesOnlyItsTags(t *testing.T) {
	photo, err := os.ReadFile("testdata/place.heic")
	if err != nil {
		t.Fatal(err)
	}
	motion := slices.Concat(photo, []byte("\x00\x00\x00\x0dmpvdmovie"))
	sent, err := StillForSending(slices.Clone(motion))
	if err != nil {
		t.Fatal(err)
	}
	for _, secret := range []string{"GPS -23.5505", "Casa", "movie"} {
		if had, has := bytes.Contains(motion, []byte(secret)), bytes.Contains(sent, []byte(secret)); !had || has {
			t.Errorf("%q was there: %t, and is: %t", secret, had, has)
		}
	}
	// In the sample, the tags follow the picture.
	if tags := bytes.Index(photo, []byte("Exif\x00\x00MM")) - 4; tags < 0 || !bytes.Equal(sent[:tags], photo[:tags]) {
		t.Errorf("the picture changed before byte %d", tags)
	}
	for i := range photo {
		if _, err := StillForSending(slices.Clone(photo[:i])); err == nil {
			t.Errorf("the first %d bytes passed", i)
		}
		for _, value := range []byte{0, 1, 0xFF} {
			damaged := slices.Clone(photo)
			damaged[i] = value
			if sent, err := StillForSending(damaged); err == nil && len(sent) == 0 {
				t.Errorf("with %d at %d, nothing is left", value, i)
			}
		}
	}
}

func TestWhatCannotPlayIsRefused(t *testing.T) {
	for _, name := range []string{"turned", "route"} {
		whole := sample(t, name)
		for length := range len(whole) {
			if _, _, err := ForSending(slices.Clone(whole[:length])); !errors.Is(err, ErrDamaged) {
				t.Fatalf("the first %d bytes of %s: %v", length, name, err)
			}
		}
	}
	if _, _, err := ForSending(bytes.ReplaceAll(sample(t, "turned"), []byte("vide"), []byte("soun"))); !errors.Is(err, ErrNoPicture) {
		t.Errorf("sound alone: %v", err)
	}
	if _, _, err := ForSending(bytes.ReplaceAll(sample(t, "fragments"), []byte("soun"), []byte("meta"))); !errors.Is(err, ErrMixedTrack) {
		t.Errorf("data in fragments: %v", err)
	}
}

func checkAnyFile(t *testing.T, file []byte) {
	if video, _, err := ForSending(file); err == nil && (video.Width <= 0 || video.Height <= 0 || video.Duration < 0) {
		t.Errorf("%+v", video)
	}
}

func TestEveryDamagedByte(t *testing.T) {
	for _, name := range []string{"route", "fragments"} {
		whole := sample(t, name)
		for i := range whole {
			for _, value := range []byte{0, 1, 0xFF} {
				damaged := slices.Clone(whole)
				damaged[i] = value
				checkAnyFile(t, damaged)
			}
		}
	}
}

func FuzzForSending(f *testing.F) {
	for _, name := range []string{"turned", "route", "fragments"} {
		f.Add(sample(f, name))
	}
	f.Fuzz(func(t *testing.T, file []byte) { checkAnyFile(t, slices.Clone(file)) })
}
