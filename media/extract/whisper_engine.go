package extract

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"wamcp/domain"
)

// helpTimeout leaves time for a virus scanner, or for Metal, to look at a new program.
const helpTimeout = time.Minute

// engine is whisper.cpp as these settings run it.
func (s Speech) engine() program {
	engine := whisper
	if s.Unasked {
		engine.isUnasked = true
		engine.env = []string{"OMP_WAIT_POLICY=PASSIVE"} // or its threads spin while one of them gives way
	}
	if s.EngineFolder != "" {
		engine.folder = filepath.Join(s.EngineFolder, "bin")
	}
	return engine
}

// WorkingEngine returns the path of the whisper.cpp that would be used, if it starts and has the options that wamcp gives it.
func (s Speech) WorkingEngine(ctx context.Context) (string, error) {
	path, err := s.engine().find()
	if err != nil {
		return "", err
	}
	return path, checkEngine(ctx, path)
}

// CheckOwnEngine is [Speech.WorkingEngine] for the one in EngineFolder alone.
func (s Speech) CheckOwnEngine(ctx context.Context) error {
	return checkEngine(ctx, lookIn(s.engine().folder, whisper.commands))
}

func checkEngine(ctx context.Context, path string) error {
	if help := helpOf(ctx, path); !strings.Contains(help, "--audio-ctx") || !strings.Contains(help, "--detect-language") {
		return domain.Errorf(domain.ProcessorUnavailable, "this build of whisper.cpp does not run on this system").
			WithHint("Install whisper.cpp yourself, with whisper-cli on the PATH.")
	}
	return nil
}

// helpOf returns a program's list of options, or "" if it does not start.
func helpOf(ctx context.Context, path string) string {
	ctx, cancel := context.WithTimeout(ctx, helpTimeout)
	defer cancel()
	help, err := exec.CommandContext(ctx, path, "--help").CombinedOutput()
	if err != nil {
		return ""
	}
	return string(help)
}

// flashAttention remembers the answers of [program.hasFlashAttention], by the program's path.
var flashAttention sync.Map

// hasFlashAttention reports whether the engine is of 1.8 or later, which has that on. An earlier one refuses the option that turns it off.
func (p program) hasFlashAttention(ctx context.Context) bool {
	path, _ := p.find() // running it reports that it is missing
	if has, isKnown := flashAttention.Load(path); isKnown {
		return has == true
	}
	help := helpOf(ctx, path)
	has := strings.Contains(help, "--no-flash-attn")
	if help != "" {
		flashAttention.Store(path, has)
	}
	return has
}
