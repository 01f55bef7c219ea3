package extract

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"wamcp/domain"
)

const soundContainers = "mov,mp3,aac,amr,ogg,wav,flac,matroska,avi,asf,aiff"

// ffmpegArguments convert the file at path, which must be one of containers, to stdout. Without that limit, ffmpeg follows playlists to other files and hosts.
func ffmpegArguments(path, containers string, output ...string) []string {
	input := []string{"-nostdin", "-v", "error", "-protocol_whitelist", "file", "-format_whitelist", containers, "-i", "file:" + path}
	return slices.Concat(input, output, []string{"-"})
}

func runFFmpeg(ctx context.Context, dir, path, containers string, output ...string) ([]byte, error) {
	return ffmpeg.run(ctx, dir, nil, ffmpegArguments(path, containers, output...)...)
}

// VoiceNote returns the start of the sound in a file as mono Ogg Opus, without the file's tags.
func VoiceNote(ctx context.Context, path string, longest time.Duration) ([]byte, error) {
	const hint = `Send the file with "as": "audio" or "document".`
	if _, err := ffmpeg.find(); err != nil {
		return nil, domain.Errorf(domain.ProcessorUnavailable, "ffmpeg, which makes a voice note of audio other than Ogg Opus, is not installed").
			WithHint("%s %s", hint, ffmpeg.install())
	}
	voice, err := runFFmpeg(ctx, filepath.Dir(path), path, soundContainers, "-map", "0:a:0", "-map_metadata", "-1", "-t", fmt.Sprint(longest.Seconds()),
		"-c:a", "libopus", "-b:a", "32k", "-ar", "48000", "-ac", "1", "-application", "voip", "-compression_level", "5", "-f", "ogg")
	switch {
	case ctx.Err() != nil:
		return nil, domain.Errorf(domain.TooLarge, "the audio could not be converted in the time of one call").WithHint(hint)
	case err != nil:
		return nil, domain.Errorf(domain.InvalidRequest, "ffmpeg made no voice note of the file: it has no sound, or is damaged").WithHint(hint)
	}
	return voice, nil
}

// frameTimeout is short enough for the waiting call to continue without a frame.
const frameTimeout = 15 * time.Second

// FirstFrame returns the start of an MP4 video as a small PNG, turned and stretched as a player shows it.
func FirstFrame(ctx context.Context, path string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, frameTimeout)
	defer cancel()
	return runFFmpeg(ctx, filepath.Dir(path), path, "mov", "-map", "0:v:0", "-frames:v", "1",
		"-vf", "scale=iw*sar:ih,scale=288:288:force_original_aspect_ratio=decrease", "-c:v", "png", "-f", "image2pipe")
}
