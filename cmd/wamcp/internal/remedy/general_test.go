package remedy

import (
	"encoding/json"
	"strings"
	"testing"

	"wamcp/media/extract"
)

func TestAProcessorsNoteIsWordedAsOneString(t *testing.T) {
	encoded, err := json.Marshal(Voice{Command: "wamcp --profile work"}.Result(extract.Processors{}.List()))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"note":"Call whatsapp_settings `, "`wamcp --profile work config set speech_url URL`", "audio then leaves this machine"} {
		if !strings.Contains(string(encoded), want) {
			t.Errorf("%s lacks %s", encoded, want)
		}
	}
}
