package speech

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/text"
	"wamcp/media/speech/ggml"
)

// planFromFolder takes the model from a folder of the user's, or from a file in it. name, if given, chooses among several.
func (s *Setup) planFromFolder(plan *Plan, from, name string) error {
	from, err := filepath.Abs(from)
	if err != nil {
		return err
	}
	info, err := os.Stat(from)
	if err != nil {
		return domain.Errorf(domain.NotFound, "%s cannot be opened", text.OneLine(from)).WithHint("Give the folder that holds the model.")
	}
	candidates := []string{from}
	if info.IsDir() {
		entries, err := os.ReadDir(from)
		if err != nil {
			return err
		}
		candidates = nil
		for _, entry := range entries {
			candidates = append(candidates, filepath.Join(from, entry.Name()))
		}
	}
	ready := slices.DeleteFunc(slices.Clone(candidates), func(path string) bool { return !strings.Contains(filepath.Base(path), name) || !ggml.IsModel(path) })
	weights := slices.IndexFunc(candidates, func(path string) bool { return filepath.Base(path) == ggml.WeightsFile })
	switch {
	case len(ready) == 1:
		plan.ModelPath = ready[0]
		return nil
	case len(ready) > 1:
		return domain.Errorf(domain.Ambiguous, "the folder has several models: %s", text.OneLine(strings.Join(ready, ", "))).WithHint("Give the path of one of them.")
	case weights >= 0:
		return s.planConversion(plan, filepath.Dir(candidates[weights]))
	}
	return domain.Errorf(domain.NotFound, "there is no such Whisper model in %s", text.OneLine(from)).
		WithHint("It needs a ggml model of whisper.cpp, or %s with %s and %s.", ggml.WeightsFile, ggml.ConfigFile, ggml.VocabularyFile)
}

// planConversion takes any Whisper model in safetensors, such as one tuned for Portuguese. So no SHA-256 is known for it.
func (s *Setup) planConversion(plan *Plan, dir string) error {
	for _, name := range []string{ggml.ConfigFile, ggml.VocabularyFile} {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			return domain.Errorf(domain.NotFound, "%s lacks %s", text.OneLine(dir), name).WithHint("Download it from where %s came.", ggml.WeightsFile)
		}
	}
	// The name is the folder's hash, so that it replaces no model that another profile uses.
	sum := sha256.Sum256([]byte(dir))
	plan.ModelPath = s.Profile.SpeechModel(fmt.Sprintf("own-%x", sum[:4]))
	plan.conversions = []conversion{{Model: Model{Name: filepath.Base(dir)}, weights: dir, path: plan.ModelPath}}
	return nil
}
