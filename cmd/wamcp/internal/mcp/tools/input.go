package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"

	"wamcp/domain"
	"wamcp/domain/text"
)

// maxRequest holds the longest message, even with every character escaped.
const maxRequest = 1 << 20

// fields is a JSON object whose values are not yet interpreted.
type fields map[string]json.RawMessage

// accept turns a call's arguments into a valid request with its defaults, or lists all that is wrong.
func accept(rules *jsonschema.Schema, arguments json.RawMessage) (json.RawMessage, error) {
	if len(arguments) > maxRequest {
		return nil, domain.Errorf(domain.TooLarge, "the request has %d bytes, and the limit is %d", len(arguments), maxRequest).WithHint("Send less.")
	}
	request, problems := unwrap(arguments)
	for _, name := range slices.Sorted(maps.Keys(request)) {
		rule := rules.Properties.Value(name)
		if rule != nil {
			request[name] = repair(name, request[name], rule)
		} else {
			problems = append(problems, fmt.Sprintf("unknown field %q", text.Excerpt(name, 40)))
		}
		if rule == nil || request[name] == nil {
			delete(request, name)
		}
	}
	var names []string
	for name, rule := range rules.Properties.FromOldest() {
		names = append(names, name)
		if request[name] == nil && rule.Default != nil {
			request[name], _ = encode(rule.Default) // it comes from a tag
		}
	}
	problems = append(problems, violations(rules, request)...)
	if len(problems) == 0 {
		return json.Marshal(request)
	}
	refusal := domain.Errorf(domain.InvalidRequest, "%s", strings.Join(problems[:min(len(problems), 20)], "; "))
	if len(names) == 0 {
		return nil, refusal.WithHint("This tool takes no fields.")
	}
	return nil, refusal.WithHint(`Call it as {"request": {…}}, with these fields: %s.`, strings.Join(names, ", "))
}

// unwrap finds the request, also where a host has made a string of it or a model has left out its wrapper.
func unwrap(arguments json.RawMessage) (request fields, problems []string) {
	outer, ok := object(arguments)
	if !ok {
		return fields{}, []string{"the arguments are not a JSON object"}
	}
	delete(outer, "wait_for_previous") // added by Gemini CLI
	wrapped, isWrapped := outer["request"]
	if !isWrapped {
		return outer, nil
	}
	for _, name := range slices.Sorted(maps.Keys(outer)) {
		if name != "request" {
			problems = append(problems, fmt.Sprintf("%q stands outside request", text.Excerpt(name, 40)))
		}
	}
	var text string
	if json.Unmarshal(wrapped, &text) == nil {
		wrapped = json.RawMessage(text)
	}
	if request, ok = object(wrapped); !ok {
		return fields{}, append(problems, "request is not a JSON object")
	}
	return request, problems
}

// object reads a JSON object. Nothing at all, and null, are the empty one.
func object(data json.RawMessage) (fields, bool) {
	var all fields
	ok := len(bytes.TrimSpace(data)) == 0 || json.Unmarshal(data, &all) == nil
	if all == nil {
		all = fields{}
	}
	return all, ok
}

// repair undoes what hosts and models do to a value when its meaning is plain.
// It returns nil for the null or "" that stands for an option not given.
func repair(name string, value json.RawMessage, rule *jsonschema.Schema) json.RawMessage {
	var text string
	isText := json.Unmarshal(value, &text) == nil // null too
	number, notNumber := strconv.ParseFloat(strings.Trim(string(value), `"`), 64)
	switch {
	case string(value) == "null", isText && text == "" && name != "value": // "" is a value for a setting
		return nil
	case rule.Type == "integer" && notNumber == nil && number == float64(int64(number)):
		return strconv.AppendInt(nil, int64(number), 10)
	case rule.Type == "number" && notNumber == nil && json.Valid([]byte(text)),
		rule.Type == "boolean" && (text == "true" || text == "false"),
		rule.Type == "array" && isText && json.Valid([]byte(text)):
		return json.RawMessage(strings.TrimSpace(text))
	case rule.Type == "array" && isText:
		return slices.Concat([]byte("["), value, []byte("]"))
	}
	return value
}
