package need

import (
	"os"
	"path/filepath"
	"testing"
)

// speechVariable names a data folder in which `wamcp setup speech --model tiny` has run.
const speechVariable = "WAMCP_TEST_SPEECH"

// Speech returns the folder of a real whisper.cpp and the path of a real model, such as "tiny", or else ends the test as [Missing] does.
func Speech(tb testing.TB, model string) (engineFolder, modelPath string) {
	tb.Helper()
	folder := filepath.Join(os.Getenv(speechVariable), "speech")
	modelPath = filepath.Join(folder, "ggml-"+model+"-q8_0.bin")
	if _, err := os.Stat(modelPath); err != nil || !filepath.IsAbs(folder) {
		Missing(tb, "%s does not name a data folder in which speech was set up with the model %s", speechVariable, model)
	}
	return filepath.Join(folder, "engine"), modelPath
}
