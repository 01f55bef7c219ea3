package extract

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"

	"wamcp/domain"
)

// maxOutput is more than the samples of the longest recording take.
const maxOutput = 32 << 20

// program is an optional processor that the user installs.
type program struct {
	name, reads string
	// commands are the names that it may have.
	commands []string
	// These are the commands that install it.
	linux, mac, windows string
}

var (
	tesseract = program{
		name: "tesseract", reads: "pictures and scanned pages", commands: []string{"tesseract"},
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
	whisper = program{
		name: "whisper.cpp", reads: "speech", commands: []string{"whisper-cli"},
		linux: "conda install -c conda-forge whisper.cpp", mac: "brew install whisper-cpp", windows: "conda install -c conda-forge whisper.cpp",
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
	if path := lookFor(p.commands); path != "" {
		return path, nil
	}
	return "", domain.Errorf(domain.ProcessorUnavailable, "%s, which reads %s, is not installed", p.name, p.reads).WithHint("%s", p.install())
}

// run returns what the program prints. Its stderr is dropped, since that may quote the file.
func (p program) run(ctx context.Context, dir string, input []byte, args ...string) ([]byte, error) {
	path, err := p.find()
	if err != nil {
		return nil, err
	}
	var output boundedOutput
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir = dir
	cmd.Stdin, cmd.Stdout = bytes.NewReader(input), &output
	cmd.WaitDelay = time.Second
	if p.name == tesseract.name {
		cmd.Env = append(os.Environ(), "OMP_THREAD_LIMIT=1") // its threads only slow it down
	}
	killWithChildren(cmd)
	if err := cmd.Run(); err != nil {
		return nil, unreadable("%s could not read the file, which may be damaged (%v)", p.name, err)
	}
	return output.data, nil
}

type boundedOutput struct{ data []byte }

func (b *boundedOutput) Write(data []byte) (int, error) {
	if len(b.data)+len(data) > maxOutput {
		return 0, errors.New("it printed too much")
	}
	b.data = append(b.data, data...)
	return len(data), nil
}
