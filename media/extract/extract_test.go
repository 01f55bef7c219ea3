package extract

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/domain/settings"
	"wamcp/domain/whatsapp/sandbox"
	"wamcp/tests/need"
)

func input(t *testing.T, content []byte, mime string) Input {
	t.Helper()
	in := Input{Path: filepath.Join(t.TempDir(), "file"), Mime: mime, Scratch: t.TempDir()}
	if err := os.WriteFile(in.Path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return in
}

func mustRead(t *testing.T, p Processors, in Input) domain.Reading {
	t.Helper()
	reading, err := p.Read(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	return reading
}

// mustRefuse returns the message and the hint, which hold words.
func mustRefuse(t *testing.T, p Processors, in Input, code domain.Code, words string) string {
	t.Helper()
	reading, err := p.Read(t.Context(), in)
	if !domain.HasCode(err, code) {
		t.Fatalf("got %+v, %v; want %s about %q", reading, err, code, words)
	}
	refusal := domain.AsError(err)
	said := fmt.Sprint(refusal.Message, " ", refusal.Advice)
	if !strings.Contains(said, words) || refusal.Hint == "" && len(refusal.Remedies) == 0 {
		t.Errorf("%q lacks %q or a hint", said, words)
	}
	return said
}

func needs(t *testing.T, p program) {
	t.Helper()
	if _, err := p.find(); err != nil {
		need.Missing(t, "%v", err)
	}
}

// install makes a shell script the only program on the PATH.
func install(t *testing.T, command, script string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, command), []byte("#!/bin/sh\nPATH=/usr/bin:/bin\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	t.Setenv(FoldersVariable, "")
}

const pngStart = "\x89PNG\r\n\x1a\n"

func TestTextIsReadWhateverItsLabel(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ content, mime, text, note string }{
		{"BMW;2019\n", "application/vnd.ms-excel", "BMW;2019", ""},
		{"ID3;nome\n", "text/csv", "ID3;nome", ""},
		{"/a/picture.png\n", "image/jpeg", "/a/picture.png", ""},
		{"Jo\xE3o", "text/csv", "João", ""},
		{" \n", "application/pdf", "", "No words"},
		{"a" + strings.Repeat("é", maxText), "text/plain", "a" + strings.Repeat("é", maxText/2-1), "The file goes on"},
	} {
		got := mustRead(t, Processors{}, input(t, []byte(c.content), c.mime))
		if got.Text != c.text || got.Processor != "text" || !strings.Contains(got.Note, c.note) || c.note == "" && got.Note != "" {
			t.Errorf("%.20q: got %.20q from %s, with the note %q", c.content, got.Text, got.Processor, got.Note)
		}
	}
}

func TestDamagedAndHugeFiles(t *testing.T) {
	t.Parallel()
	mustRefuse(t, Processors{}, input(t, []byte("PK\x03\x04 and no more"), ""), domain.MediaUnavailable, "damaged")
	mustRefuse(t, Processors{}, input(t, []byte("MZ\x90\x00\x03"), "application/pdf"), domain.MediaUnavailable, "not of a kind")
	huge := input(t, nil, "text/plain")
	if err := os.Truncate(huge.Path, MaxBytes+1<<20); err != nil {
		t.Fatal(err)
	}
	mustRefuse(t, Processors{}, huge, domain.TooLarge, "201 MiB")
}

func TestMissingProgramsAreNamedWithTheirInstallCommand(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv(FoldersVariable, "")
	voice, model := input(t, sandbox.Silence(1), "audio/ogg"), input(t, nil, "").Path
	withModel := Processors{Speech: Speech{Speech: settings.Speech{WhisperModel: model}}}
	withEndpoint := transcribing(t)
	mustRefuse(t, Processors{}, input(t, []byte(pngStart), "image/png"), domain.ProcessorUnavailable, tesseract.install())
	mustRefuse(t, Processors{}, input(t, []byte("\xD0\xCF\x11\xE0"), "application/msword"), domain.ProcessorUnavailable, libreOffice.install())
	mustRefuse(t, Processors{}, voice, domain.ProcessorUnavailable, string(SetUpSpeech))
	mustRefuse(t, withModel, voice, domain.ProcessorUnavailable, string(SetUpSpeech))
	mustRefuse(t, withEndpoint, input(t, []byte("ID3\x04\x00"), "audio/mpeg"), domain.ProcessorUnavailable, ffmpeg.install())
	if got := mustRead(t, withEndpoint, voice); got.Text != "1 s" {
		t.Errorf("a voice note without ffmpeg gave %q", got.Text)
	}
}

func TestMissingOCRLanguage(t *testing.T) {
	install(t, "tesseract", "echo 'List of available languages (1):'; echo eng")
	mustRefuse(t, Processors{}, input(t, []byte(pngStart), "image/png"), domain.ProcessorUnavailable, installLanguage(runtime.GOOS, "por", ""))
}

func TestProgramsAreStopped(t *testing.T) {
	install(t, "soffice", "yes")
	in := input(t, []byte(`{\rtf1 oi}`), "")
	mustRefuse(t, Processors{}, in, domain.MediaUnavailable, "libreoffice could not read")

	// The child holds a pipe open for as long as it lives.
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := exec.Command("/usr/bin/mkfifo", pipe).Run(); err != nil {
		need.Missing(t, "mkfifo failed: %v", err)
	}
	install(t, "soffice", "sleep 900 >'"+pipe+"' & wait")
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := Processors{}.Read(ctx, in)
		ended <- err
	}()
	child, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer child.Close()
	cancel()
	_, err = new(bytes.Buffer).ReadFrom(child)
	if stopped := <-ended; err != nil || !errors.Is(stopped, context.Canceled) {
		t.Errorf("got %v and %v", err, stopped)
	}
}

func TestTimeLimit(t *testing.T) {
	install(t, "soffice", "sleep 900")
	mustRefuse(t, Processors{timeout: 1}, input(t, []byte(`{\rtf1 oi}`), ""), domain.TooLarge, "was stopped")
}

func TestLibreOffice(t *testing.T) {
	if testing.Short() {
		t.Skip("LibreOffice starts slowly")
	}
	needs(t, libreOffice)
	t.Parallel()
	got := mustRead(t, Processors{}, input(t, []byte(`{\rtf1\ansi\ansicpg1252 Contrato de loca\'e7\'e3o\par}`), "application/msword"))
	if got.Text != "Contrato de locação" || got.Processor != "libreoffice" {
		t.Errorf("got %+v", got)
	}
}
