package remedy

import (
	"encoding/json"
	"strings"
	"testing"

	"wamcp/domain"
)

func TestAdviceIsWordedAtAnyDepth(t *testing.T) {
	type item struct {
		Text    string        `json:"text"`
		Failure *domain.Error `json:"error"`
	}
	type result struct {
		Items []item `json:"items"`
		domain.Advice
	}
	shared := domain.Errorf(domain.Forbidden, "no").WithHint("Nothing was changed.").WithRemedy(domain.WidenList, "send_allow")
	given := result{Items: []item{{"run `wamcp auth`", shared}}}
	given.Suggest(domain.ListJobs)
	given.Suggest("of_a_later_release")

	got, err := json.Marshal(Voice{Command: "/opt/100%/wamcp"}.Result(given))
	want := `{"items":[{"text":"run 'wamcp auth'","error":{"code":"forbidden","message":"no","hint":"Nothing was changed. ` +
		`Only the owner can widen the list. ` + openPage + `, who can do it under Rules, or with '/opt/100%/wamcp config set send_allow' in a terminal."}}],"hint":"List jobs with whatsapp_jobs."}`
	if err != nil || strings.ReplaceAll(string(got), "`", "'") != want {
		t.Errorf("got %s: %v", got, err)
	}
	if len(shared.Remedies) != 1 {
		t.Error("the error itself was changed")
	}
}
