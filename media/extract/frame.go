package extract

import (
	"context"
	"path/filepath"
	"time"
)

// frameTimeout leaves the call that waits for a frame the time to go on without it.
const frameTimeout = 15 * time.Second

// FirstFrame returns the start of an MP4 video as a small PNG, turned and stretched as a player shows it.
func FirstFrame(ctx context.Context, path string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, frameTimeout)
	defer cancel()
	return ffmpeg.run(ctx, filepath.Dir(path), nil, "-nostdin", "-v", "error", "-protocol_whitelist", "file", "-format_whitelist", "mov",
		"-i", "file:"+path, "-map", "0:v:0", "-frames:v", "1", "-vf", "scale=iw*sar:ih,scale=288:288:force_original_aspect_ratio=decrease",
		"-c:v", "png", "-f", "image2pipe", "-")
}
