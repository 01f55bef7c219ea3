package speech

import (
	"context"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"

	"wamcp/domain/store/files"
	"wamcp/media/speech/ggml"
)

// sumSuffix ends the name of the file that holds a converted model's SHA-256.
const sumSuffix = ".sha256"

// isWhole reports whether a converted model is as it was written.
func isWhole(path string) bool {
	sum, err := os.ReadFile(path + sumSuffix)
	if err != nil {
		return false
	}
	isRight, err := File{SHA256: string(sum)}.isAt(path)
	return err == nil && isRight
}

// conversion is a model to make from safetensors.
type conversion struct {
	// Model has no files if the weights are the user's.
	Model
	// weights is the folder to convert, and path is where the result is kept.
	weights, path string
}

// convert downloads what is needed, and returns the path of the converted model. That is still in the work folder.
func (s *Setup) convert(ctx context.Context, c conversion) (string, error) {
	for _, file := range c.Files {
		if _, err := s.download(ctx, file, c.weights); err != nil {
			return "", err
		}
	}
	s.Report(Progress{Stage: Converting, Step: "Converting the model " + c.Name})
	path := s.unfinished(c)
	return path, files.WriteFile(path, func(w io.Writer) error { return ggml.Convert(ctx, w, c.weights) })
}

func (s *Setup) unfinished(c conversion) string {
	return filepath.Join(s.work(), filepath.Base(c.path))
}

// keepModel moves a converted model out of the work folder.
func keepModel(from, to string) error {
	sum, _, err := files.HashFile(io.Discard, from)
	if err != nil {
		return err
	}
	if err := files.Rename(from, to); err != nil {
		return err
	}
	return files.WriteUnsynced(to+sumSuffix, []byte(hex.EncodeToString(sum)))
}
