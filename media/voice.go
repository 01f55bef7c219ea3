package media

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"

	"wamcp/domain"
)

// soundFormats are all that ffmpeg may open. Left to itself, it follows playlists to other files and hosts.
const soundFormats = "mov,mp3,aac,amr,ogg,wav,flac,matroska,asf,aiff,caf"

// convertToVoice rewrites the file at path as mono Ogg Opus, without its tags.
// It stops just past the longest voice note, which [Measure] then refuses.
func convertToVoice(ctx context.Context, path string) error {
	program, err := exec.LookPath("ffmpeg")
	if err != nil {
		return domain.Errorf(domain.ProcessorUnavailable, "ffmpeg, which makes a voice note of audio other than Ogg Opus, is not installed").
			WithHint(`Install ffmpeg, or send the file with "as": "audio" or "document".`)
	}
	var voice bytes.Buffer
	cmd := exec.CommandContext(ctx, program, "-nostdin", "-v", "error", "-protocol_whitelist", "file", "-format_whitelist", soundFormats,
		"-i", "file:"+path, "-map", "0:a:0", "-map_metadata", "-1", "-t", fmt.Sprint(maxVoice.Seconds()+1),
		"-c:a", "libopus", "-b:a", "32k", "-ar", "48000", "-ac", "1", "-application", "voip", "-compression_level", "5", "-f", "ogg", "-")
	cmd.Stdout = &voice
	if err := cmd.Run(); ctx.Err() != nil {
		return domain.Errorf(domain.TooLarge, "the audio could not be converted in the time of one call").WithHint(asDocumentHint)
	} else if err != nil {
		return domain.Errorf(domain.InvalidRequest, "ffmpeg made no voice note of the file: it has no sound, or is damaged").WithHint(asDocumentHint)
	}
	return os.WriteFile(path, voice.Bytes(), 0o600)
}
