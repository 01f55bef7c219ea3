package tools

import "testing"

func TestEveryHintNamesTheCommandOnce(t *testing.T) {
	const command = `wamcp --data-dir 'C:\a "b"'`
	type item struct {
		Text string `json:"text"`
		Hint string `json:"hint"`
	}
	const text = "\",\"hint\":\"`wamcp auth`"
	given, _ := encode([]item{{text, "\"Run\" `wamcp auth` or `wamcp sync`."}, {"", "Run `" + command + " auth`."}})
	want, _ := encode([]item{{text, "\"Run\" `" + command + " auth` or `" + command + " sync`."}, {"", "Run `" + command + " auth`."}})
	answer := Answer{JSON: given}
	answer.nameCommand(command)
	if string(answer.JSON) != string(want) {
		t.Errorf("got  %s\nwant %s", answer.JSON, want)
	}
}
