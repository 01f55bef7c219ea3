// Package extract gets the text out of a file, whatever its stated type: directly, or through
// programs that the user has installed.
package extract

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"wamcp/domain"
)

// The limits on one file.
const (
	MaxBytes  = 200 << 20
	MaxSpeech = 2 * time.Hour
	maxText   = 500_000 // bytes

	documentTimeout = 3 * time.Minute
	// speechTimeout is for a long recording on a slow machine. Each piece has a limit of its own.
	speechTimeout = 12 * time.Hour
)

// The remedies for a file that cannot be read, with their arguments.
const (
	OpenFile        domain.RemedyKind = "open_file"
	ShowPicture     domain.RemedyKind = "show_picture"
	ImportZip       domain.RemedyKind = "import_zip"
	SetUpSpeech     domain.RemedyKind = "set_up_speech"
	SetWhisperModel domain.RemedyKind = "set_whisper_model"
	SetSpeechKey    domain.RemedyKind = "set_speech_key"
	AllowSpeechHost domain.RemedyKind = "allow_speech_host"
)

func unreadable(format string, args ...any) error {
	return domain.Errorf(domain.MediaUnavailable, format, args...).WithRemedy(OpenFile)
}

func tooLarge(format string, args ...any) error {
	return domain.Errorf(domain.TooLarge, format, args...).WithRemedy(OpenFile)
}

// Note is advice that a result shows as a plain string, once a front end has worded it.
type Note struct{ domain.Advice }

// MarshalJSON implements [json.Marshaler].
func (n Note) MarshalJSON() ([]byte, error) { return json.Marshal(n.Hint) }

// Processors reads files.
type Processors struct {
	Speech Speech
	// Cache is a folder that makes the PDF reader start faster.
	Cache string

	// timeout, unless zero, replaces the usual time limits.
	timeout time.Duration
}

// Input is a file to read.
type Input struct {
	Path string
	// Mime and Name come from the sender, and count only if the content is ambiguous.
	Mime, Name string
	// Language is an ISO 639-1 code, or "" if it is not known.
	Language string
	// Scratch is an empty private folder.
	Scratch string
}

// Read returns the text of a file.
func (p Processors) Read(ctx context.Context, in Input) (reading domain.Reading, err error) {
	s, err := open(in)
	if err != nil {
		return reading, err
	}
	defer s.file.Close()
	if err := CheckSize(s.size); err != nil {
		return reading, err
	}
	head, err := io.ReadAll(io.NewSectionReader(s.file, 0, 1024))
	if err != nil {
		return reading, err
	}
	read, timeout := p.readerFor(head, in.Mime)
	timeout = cmp.Or(p.timeout, timeout)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	reading, err = read(limited, s)
	switch {
	case err == nil:
		return tidy(reading), nil
	case ctx.Err() != nil:
		return reading, ctx.Err()
	case limited.Err() != nil:
		return reading, tooLarge("reading the file was stopped after %.0f minutes", timeout.Minutes())
	}
	return reading, err
}

// CheckSize refuses a file that is too large to be read.
func CheckSize(bytes int64) error {
	if bytes > MaxBytes {
		return tooLarge("the file has %d MiB, and at most %d are read", bytes>>20, MaxBytes>>20)
	}
	return nil
}

// source is an open Input.
type source struct {
	Input
	file *os.File
	size int64
}

// open opens an Input. The caller closes its file.
func open(in Input) (source, error) {
	file, err := os.Open(in.Path)
	if err != nil {
		return source{}, err
	}
	info, err := file.Stat()
	if err != nil {
		return source{}, errors.Join(err, file.Close())
	}
	return source{in, file, info.Size()}, nil
}

func addNote(reading *domain.Reading, note string) {
	reading.Note = strings.TrimSpace(reading.Note + " " + note)
}

func tidy(reading domain.Reading) domain.Reading {
	reading.Edition = domain.ReadingEdition
	if len(reading.Text) > maxText {
		reading.Text = reading.Text[:maxText]
		addNote(&reading, "The file goes on: only the first 500 kB of its text were read.")
	}
	reading.Text = strings.TrimSpace(domain.Plain(strings.ToValidUTF8(reading.Text, "")))
	if reading.Text == "" && len(reading.Scans) == 0 {
		addNote(&reading, "No words were found in the file.")
	}
	return reading
}
