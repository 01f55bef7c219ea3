package tools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/invopop/jsonschema"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"wamcp/domain/text"
)

// violations lists how a request with no unknown field breaks its schema.
func violations(rules *jsonschema.Schema, request fields) (problems []string) {
	for _, name := range rules.Required {
		if request[name] == nil {
			problems = append(problems, fmt.Sprintf("request: missing property '%s'", name))
		}
	}
	for name, value := range request {
		problems = append(problems, checkValue("request."+name, rules.Properties.Value(name), value)...)
	}
	slices.Sort(problems)
	return problems
}

// jsonTypes names the type of a valid JSON value by its first byte. Any other is a number.
var jsonTypes = map[byte]string{'"': "string", '[': "array", '{': "object", 't': "boolean", 'f': "boolean", 'n': "null"}

func checkValue(place string, rule *jsonschema.Schema, value json.RawMessage) (problems []string) {
	refuse := func(format string, args ...any) {
		problem := message.NewPrinter(language.English).Sprintf(format, args...)
		problems = append(problems, place+": "+text.Excerpt(problem, 300))
	}
	got := cmp.Or(jsonTypes[value[0]], "number")
	number, _ := json.Number(value).Float64() // one that is too large becomes infinite
	isInteger := got == "number" && number == math.Trunc(number)
	if got != rule.Type && (rule.Type != "integer" || !isInteger) {
		refuse("got %s, want %s", got, rule.Type)
		return problems
	}
	switch got {
	case "string":
		var s string
		_ = json.Unmarshal(value, &s) // its type is known
		if length := utf8.RuneCountInString(s); rule.MaxLength != nil && uint64(length) > *rule.MaxLength {
			refuse("maxLength: got %d, want %d", length, *rule.MaxLength)
		}
		if rule.Enum != nil && !slices.Contains(rule.Enum, any(s)) {
			refuse("value must be one of '%v'"+strings.Repeat(", '%v'", len(rule.Enum)-1), rule.Enum...)
		}
	case "number":
		if least, err := rule.Minimum.Float64(); err == nil && number < least {
			refuse("minimum: got %v, want %v", number, least)
		}
		if most, err := rule.Maximum.Float64(); err == nil && number > most {
			refuse("maximum: got %v, want %v", number, most)
		}
	case "array":
		var items []json.RawMessage
		_ = json.Unmarshal(value, &items) // its type is known
		if rule.MaxItems != nil && uint64(len(items)) > *rule.MaxItems {
			refuse("maxItems: got %d, want %d", len(items), *rule.MaxItems)
		}
		for i, item := range items {
			problems = append(problems, checkValue(fmt.Sprintf("%s.%d", place, i), rule.Items, item)...)
		}
	}
	return problems
}
