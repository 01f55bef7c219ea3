// Package mp4 measures an MP4, MOV or 3GP video and removes its metadata, without decoding it.
// The layout of the boxes follows ISO/IEC 14496-12, as in HEIC pictures.
package mp4

import (
	"errors"
	"slices"
	"time"
)

// The reasons why a file cannot go as a video.
var (
	ErrDamaged    = errors.New("the video is damaged or cut short")
	ErrNoPicture  = errors.New("the file has no video track")
	ErrOldSound   = errors.New("the video's sound is stored in an old way, which cannot be told from other data")
	ErrMixedTrack = errors.New("the video has a track of data, which may hold its location and cannot be taken out")
)

// Video is what a player shows, after any rotation.
type Video struct {
	Width, Height int
	Duration      time.Duration
}

// ForSending measures a video, and returns it with nothing but its picture and sound: no tags, where phones
// write the location, and no other data, where cameras write their route. It overwrites file.
func ForSending(file []byte) (Video, []byte, error) {
	whole, isWhole := open(file)
	movie := whole.find("moov")
	if !isWhole || len(whole.all("moov")) != 1 || whole.find("mdat").name == nil {
		return Video{}, nil, ErrDamaged
	}
	video, err := measure(whole, movie)
	if err != nil {
		return Video{}, nil, err
	}
	isFragmented := whole.find("moof").name != nil
	for _, track := range movie.all("trak") {
		switch kind := kindOf(track); {
		case kind == "vide", kind == "soun":
			track.keepOnly("tkhd", "edts", "mdia")
			track.find("mdia").keepOnly("mdhd", "hdlr", "minf")
		case isFragmented:
			return Video{}, nil, ErrMixedTrack
		default:
			track.blank()
		}
	}
	movie.keepOnly("mvhd", "trak", "mvex")
	whole.keepOnly("ftyp", "moov", "mdat", "moof", "mfra", "sidx", "styp")
	if isFragmented {
		return video, whole.body, nil
	}
	sent, err := onlySamples(whole, movie.all("trak"))
	return video, sent, err
}

func kindOf(track box) string {
	handler := track.find("mdia", "hdlr").fields()
	handler.take(4)
	return string(handler.take(4))
}

// onlySamples returns a copy of a file whose data is zero but for the samples of some tracks.
// What lies between those need not belong to any track: a car's camera puts its positions there.
func onlySamples(whole box, tracks []box) ([]byte, error) {
	sent := box{body: slices.Clone(whole.body)}
	for _, data := range sent.all("mdat") {
		clear(data.body)
	}
	// Samples do not overlap, so together they fit in the file.
	room := uint64(len(whole.body))
	for _, track := range tracks {
		err := eachChunk(track.find("mdia", "minf", "stbl"), func(start, length uint64) error {
			if length > room || !inBounds(whole.body, start, length) {
				return ErrDamaged
			}
			room -= length
			copy(sent.body[start:], whole.body[start:start+length])
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return sent.body, nil
}

// eachChunk visits the ranges of the file in which a track's table puts its samples.
func eachChunk(table box, visit func(start, length uint64) error) error {
	offsets, offsetLength := table.find("stco").fields(), 4
	if long := table.find("co64"); long.name != nil {
		offsets, offsetLength = long.fields(), 8
	}
	sizes, runs := table.find("stsz").fields(), table.find("stsc").fields()
	commonSize := sizes.next(4)
	if commonSize == 1 { // QuickTime's old way of saying that the size depends on the codec
		return ErrOldSound
	}
	sizes.take(4)
	runsLeft, chunks := runs.next(4), offsets.next(4)
	var nextRun, perChunk uint64
	if runsLeft > 0 {
		nextRun = runs.next(4)
	}
	for chunk := uint64(1); chunk <= chunks && !offsets.truncated; chunk++ {
		if chunk == nextRun {
			perChunk = runs.next(4)
			runs.take(4)
			if runsLeft--; runsLeft > 0 {
				nextRun = runs.next(4)
			}
		}
		start, length := offsets.next(offsetLength), commonSize*perChunk
		for i := uint64(0); commonSize == 0 && i < perChunk && !sizes.truncated; i++ {
			length += sizes.next(4)
		}
		if err := visit(start, length); err != nil {
			return err
		}
	}
	if offsets.truncated || sizes.truncated || runs.truncated {
		return ErrDamaged
	}
	return nil
}
