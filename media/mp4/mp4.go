// Package mp4 measures an MP4 or 3GP video and takes out what it says of its origin, without decoding it.
// The layout of the boxes is that of ISO/IEC 14496-12.
package mp4

import (
	"errors"
	"time"
)

// The reasons why a file cannot go as a video.
var (
	ErrDamaged    = errors.New("the video is damaged or cut short")
	ErrNoPicture  = errors.New("the file has no video track")
	ErrMixedTrack = errors.New("the video has a track of data, which may hold its location and cannot be taken out")
)

// Video is what a player shows, after any rotation.
type Video struct {
	Width, Height int
	Duration      time.Duration
}

// ForSending measures a video, and returns it with nothing but its picture and sound: no tags, where phones
// write the location, and no tracks of data, where cameras write their route. It overwrites file.
func ForSending(file []byte) (Video, []byte, error) {
	top, trailer := split(file)
	whole := box{body: file[:len(file)-len(trailer)]}
	movie := whole.find("moov")
	isCut := len(trailer) >= 8 && box{name: trailer[4:8]}.is("mdat", "moof")
	if len(top) == maxBoxes || isCut || len(whole.all("moov")) != 1 || whole.find("mdat").name == nil {
		return Video{}, nil, ErrDamaged
	}
	video, err := measure(whole, movie)
	if err != nil {
		return Video{}, nil, err
	}
	for _, track := range movie.all("trak") {
		if kind := kindOf(track); kind == "vide" || kind == "soun" {
			track.keepOnly("tkhd", "edts", "mdia")
			track.find("mdia").keepOnly("mdhd", "hdlr", "minf")
			continue
		}
		if whole.find("moof").name != nil {
			return Video{}, nil, ErrMixedTrack
		}
		if err := eraseSamples(whole.body, track.find("mdia", "minf", "stbl")); err != nil {
			return Video{}, nil, err
		}
		track.blank()
	}
	movie.keepOnly("mvhd", "trak", "mvex")
	whole.keepOnly("ftyp", "moov", "mdat", "moof", "mfra", "sidx", "styp")
	return video, whole.body, nil
}

func kindOf(track box) string {
	handler := track.find("mdia", "hdlr").fields()
	handler.take(4)
	return string(handler.take(4))
}

// eraseSamples zeroes the data of a track, which lies among that of the others.
func eraseSamples(file []byte, table box) error {
	offsets, offsetLength := table.find("stco").fields(), 4
	if long := table.find("co64"); long.name != nil {
		offsets, offsetLength = long.fields(), 8
	}
	sizes, runs := table.find("stsz").fields(), table.find("stsc").fields()
	commonSize := sizes.next(4)
	sizes.take(4)
	runsLeft, chunks := runs.next(4), offsets.next(4)
	// Samples do not overlap, so together they fit in the file.
	room := uint64(len(file))
	var nextRun, perChunk uint64
	if runsLeft > 0 {
		nextRun = runs.next(4)
	}
	for chunk := uint64(1); chunk <= chunks && !offsets.short; chunk++ {
		if chunk == nextRun {
			perChunk = runs.next(4)
			runs.take(4)
			if runsLeft--; runsLeft > 0 {
				nextRun = runs.next(4)
			}
		}
		start, length := offsets.next(offsetLength), commonSize*perChunk
		for i := uint64(0); commonSize == 0 && i < perChunk && !sizes.short; i++ {
			length += sizes.next(4)
		}
		if length > room || start > uint64(len(file))-length {
			return ErrDamaged
		}
		room -= length
		clear(file[start : start+length])
	}
	if offsets.short || sizes.short || runs.short {
		return ErrDamaged
	}
	return nil
}
