package extract

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"time"

	"wamcp/domain"
)

// maxOutput bounds what a program may print.
const maxOutput = 32 << 20

// program is an optional processor that the user installs.
type program struct {
	name, reads string
	// commands are the names that it may have.
	commands []string
	// These are the commands that install it.
	linux, mac, windows string
	// env is added to its environment.
	env []string

	// folder, if set, is searched first.
	folder string
	// isUnasked has it run at low priority.
	isUnasked bool
}

var (
	tesseract = program{
		name: "tesseract", reads: "pictures and scanned pages", commands: []string{"tesseract"},
		env:   []string{"OMP_THREAD_LIMIT=1"}, // its threads only slow it down
		linux: "sudo apt install tesseract-ocr tesseract-ocr-por", mac: "brew install tesseract tesseract-lang", windows: "winget install UB-Mannheim.TesseractOCR",
	}
	ffmpeg = program{
		name: "ffmpeg", reads: "the sound of videos, and audio other than voice notes", commands: []string{"ffmpeg"},
		linux: "sudo apt install ffmpeg", mac: "brew install ffmpeg", windows: "winget install Gyan.FFmpeg",
	}
	libreOffice = program{
		name: "libreoffice", reads: "DOC, XLS, PPT and RTF", commands: []string{"soffice", "libreoffice"},
		linux: "sudo apt install libreoffice", mac: "brew install --cask libreoffice", windows: "winget install TheDocumentFoundation.LibreOffice",
	}
	// whisper has no command to install it, since wamcp does that.
	whisper = program{
		name: "whisper.cpp", reads: "speech", commands: []string{"whisper-cli"},
		env: []string{"GOMP_SPINCOUNT=2000"}, // a short spin is as fast on an idle machine, and wastes less of a busy one
	}
)

func (p program) install() string { return p.installOn(runtime.GOOS) }

// installOn says how to install the program on a system, which is a value of GOOS.
func (p program) installOn(system string) string {
	command := cmp.Or(map[string]string{"darwin": p.mac, "windows": p.windows}[system], p.linux)
	hint := fmt.Sprintf("Install it with `%s`.", command)
	if system == "windows" && p.name == tesseract.name {
		hint += " That brings only English. For Portuguese: " + installLanguage(system, "por", "")
	}
	return hint
}

func (p program) find() (string, error) {
	if p.folder != "" {
		if path := lookIn(p.folder, p.commands); path != "" {
			return path, nil
		}
	}
	if path := lookFor(p.commands); path != "" {
		return path, nil
	}
	missing := domain.Errorf(domain.ProcessorUnavailable, "%s, which reads %s, is not installed", p.name, p.reads)
	if p.name == whisper.name {
		return "", missing.WithRemedy(SetUpSpeech)
	}
	return "", missing.WithHint("%s", p.install())
}

// run returns what the program prints. Its stderr is dropped, since that may quote the file.
func (p program) run(ctx context.Context, dir string, input []byte, args ...string) ([]byte, error) {
	var output boundedOutput
	if err := p.runWith(ctx, dir, streams{input: bytes.NewReader(input), output: &output}, args...); err != nil {
		return nil, err
	}
	return output.data, nil
}

// streams are a program's stdin, stdout and stderr. Any may be nil.
type streams struct {
	input       io.Reader
	output, log io.Writer
}

func (p program) runWith(ctx context.Context, dir string, s streams, args ...string) error {
	path, err := p.find()
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir = dir
	cmd.Stdin, cmd.Stdout, cmd.Stderr = s.input, s.output, s.log
	cmd.WaitDelay = time.Second
	cmd.Env = append(cmd.Environ(), p.env...)
	if err = start(cmd, p.isUnasked); err == nil {
		err = cmd.Wait()
	}
	if err != nil {
		return unreadable("%s could not read the file, which may be damaged (%v)", p.name, err)
	}
	return nil
}

type boundedOutput struct{ data []byte }

func (b *boundedOutput) Write(data []byte) (int, error) {
	if len(b.data)+len(data) > maxOutput {
		return 0, errors.New("it printed too much")
	}
	b.data = append(b.data, data...)
	return len(data), nil
}
