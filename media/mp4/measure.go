package mp4

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// longest is far above any video that fits in a message. A file that claims more is wrong.
const longest = 1000 * time.Hour

func measure(whole, movie box) (Video, error) {
	tracks := movie.all("trak")
	i := slices.IndexFunc(tracks, func(track box) bool { return kindOf(track) == "vide" })
	if i < 0 {
		return Video{}, ErrNoPicture
	}
	id, video := readTrackHeader(tracks[i])
	scale, ticks := readClock(movie.find("mvhd"))
	if whole.find("moof").name != nil { // the header was written before the fragments
		scale, ticks = readClock(tracks[i].find("mdia", "mdhd"))
		if samples := tracks[i].find("mdia", "minf", "stbl", "stts").fields(); samples.next(4) == 0 {
			ticks = 0
		}
		ticks += ticksInFragments(whole, movie, id)
	}
	if video.Width == 0 || video.Height == 0 || scale == 0 || float64(ticks)/float64(scale) > longest.Seconds() {
		return Video{}, ErrDamaged
	}
	video.Duration = time.Duration(float64(ticks) / float64(scale) * float64(time.Second))
	return video, nil
}

// readTrackHeader returns a track's ID and size. A phone held upright stores its frames
// on their side, with a matrix that turns them.
func readTrackHeader(track box) (id uint64, video Video) {
	header := track.find("tkhd").fields()
	header.take(2 * header.timeSize) // created, modified
	id = header.next(4)
	header.take(4 + header.timeSize + 16) // duration, layer, volume and reserved fields
	straight, across := int32(header.next(4)), int32(header.next(4))
	header.take(7 * 4) // the rest of the matrix
	// Both are fixed-point numbers, with 16 bits of fraction.
	video.Width = int((header.next(4) + 0x8000) >> 16)
	video.Height = int((header.next(4) + 0x8000) >> 16)
	if math.Abs(float64(across)) > math.Abs(float64(straight)) {
		video.Width, video.Height = video.Height, video.Width
	}
	return id, video
}

// readClock returns the ticks in a second and the duration in ticks, from the header of a movie or of a track's media.
func readClock(header box) (scale, ticks uint64) {
	f := header.fields()
	f.take(2 * f.timeSize) // created, modified
	scale = f.next(4)
	return scale, f.next(f.timeSize)
}

// ticksInFragments adds up the durations of a track's samples, each of which may be left to a default.
func ticksInFragments(whole, movie box, track uint64) (ticks uint64) {
	var trackDefault uint64
	for _, defaults := range movie.find("mvex").all("trex") {
		if f := defaults.fields(); f.next(4) == track {
			f.take(4) // description
			trackDefault = f.next(4)
		}
	}
	for _, fragment := range whole.all("moof") {
		for _, part := range fragment.all("traf") {
			header := part.find("tfhd").fields()
			if header.next(4) != track {
				continue
			}
			header.flagged(0x1, 8) // offset
			header.flagged(0x2, 4) // description
			usual := cmp.Or(header.flagged(0x8, 4), trackDefault)
			for _, run := range part.all("trun") {
				ticks += ticksInRun(run.fields(), usual)
			}
		}
	}
	return ticks
}

func ticksInRun(run *fields, usual uint64) (ticks uint64) {
	const ownDurations = 0x100
	samples := run.next(4)
	if run.flags&ownDurations == 0 {
		return samples * usual
	}
	run.flagged(0x1, 4) // offset
	run.flagged(0x4, 4) // the first sample's flags
	for ; samples > 0 && !run.truncated; samples-- {
		ticks += run.next(4)
		run.flagged(0x200, 4) // size
		run.flagged(0x400, 4) // flags
		run.flagged(0x800, 4) // delay
	}
	return ticks
}
