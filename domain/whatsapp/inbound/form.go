package inbound

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"go.mau.fi/whatsmeow/proto/waE2E"
)

// formInternals are the keys of an answer that only the business's program reads.
var formInternals = []string{"id", "flow_token", "wa_flow_response_params"}

// formDepth is how far into nested objects and lists an answer is spelt out.
const formDepth = 4

// formContent reads the answer to a button or a form, a field to a line.
func formContent(m *waE2E.InteractiveResponseMessage) content {
	var c card
	c.addLines(m.Body.GetText())
	params := []byte(m.GetNativeFlowResponseMessage().GetParamsJSON())
	var fields map[string]json.RawMessage
	c.unreadable = len(params) > 0 && json.Unmarshal(params, &fields) != nil
	if labelled := labelledAnswers(fields["wa_flow_response_params"]); len(labelled) > 0 {
		c.addLines(labelled...)
	} else {
		for _, name := range formInternals {
			delete(fields, name)
		}
		c.addLines(jsonLines(fields, formDepth)...)
	}
	return c.content(m.ContextInfo)
}

// labelledAnswers reads the summary that some forms add, which has the questions as they were shown.
// It is JSON in a JSON string. An answer marked sensitive is masked.
func labelledAnswers(params json.RawMessage) (answers []string) {
	var outer struct {
		Summary string `json:"response_message"`
	}
	type screen struct {
		Components []struct {
			Name                   string
			Label, Value           json.RawMessage
			Sensitive, IsSensitive bool
		}
	}
	var summary struct {
		Version1 []screen `json:"response"`
		Version2 []screen `json:"screens"`
	}
	if json.Unmarshal(params, &outer) != nil || json.Unmarshal([]byte(outer.Summary), &summary) != nil {
		return nil
	}
	for _, screen := range slices.Concat(summary.Version1, summary.Version2) {
		for _, field := range screen.Components {
			value := jsonText(field.Value, formDepth)
			if value == "" {
				continue
			}
			if field.Sensitive || field.IsSensitive {
				value = "•••"
			}
			answers = append(answers, join(": ", cmp.Or(jsonText(field.Label, formDepth), field.Name), value))
		}
	}
	return answers
}

func jsonLines(fields map[string]json.RawMessage, depth int) (spelt []string) {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if value := jsonText(fields[name], depth); value != "" {
			spelt = append(spelt, name+": "+value)
		}
	}
	return spelt
}

// jsonText writes any JSON value as plain words.
func jsonText(value json.RawMessage, depth int) string {
	var text string
	var list []json.RawMessage
	var fields map[string]json.RawMessage
	switch {
	case json.Unmarshal(value, &text) == nil: // null too
		return text
	case depth > 0 && json.Unmarshal(value, &list) == nil:
		items := make([]string, len(list))
		for i, item := range list {
			items[i] = jsonText(item, depth-1)
		}
		return join(", ", items...)
	case depth > 0 && json.Unmarshal(value, &fields) == nil:
		return strings.Join(jsonLines(fields, depth-1), ", ")
	}
	return string(value)
}
