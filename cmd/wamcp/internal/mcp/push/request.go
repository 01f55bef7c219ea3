package push

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"wamcp/domain"
	"wamcp/domain/text"
)

const (
	deny       = "deny"
	maxOptions = 10
	maxName    = 100
	maxDetail  = 2000
)

// request is a host's permission request: it asks whether a tool may run.
type request struct {
	ID          string   `json:"request_id"`
	Tool        string   `json:"tool_name"`
	Description string   `json:"description"`
	Input       string   `json:"input_preview"`
	Options     []option `json:"options"`
	Meta        origin   `json:"meta"`
}

type option struct {
	ID    string `json:"id"`
	Label string `json:"label"`
}

// decision answers a request with the ID of an option.
type decision struct {
	ID       string `json:"request_id"`
	Behavior string `json:"behavior"`
}

func readRequest(params json.RawMessage, lang domain.Language) (r request, err error) {
	if json.Unmarshal(params, &r) != nil || r.ID == "" || r.Tool == "" {
		return r, errors.New("it is malformed, or lacks request_id or tool_name")
	}
	if len(r.Options) > maxOptions || slices.ContainsFunc(r.Options, func(o option) bool { return o.ID == "" }) {
		return r, fmt.Errorf("it has over %d options, or one without an id", maxOptions)
	}
	if len(r.Options) == 0 {
		r.Options = []option{
			{"allow_once", text.T(lang, "Allow once")},
			{"allow_always", text.T(lang, "Always allow")},
			{deny, text.T(lang, "Deny")},
		}
	}
	return r, nil
}

// question words r for the chat. The model wrote much of it, so those parts are fenced, with nothing hidden.
func (r request) question(lang domain.Language) string {
	var out strings.Builder
	out.WriteString(text.T(lang, "The assistant asks permission to use:") + "\n")
	for _, part := range []string{shortName(r.Tool), r.Description, r.Input} {
		if strings.TrimSpace(part) == "" {
			continue
		}
		short := text.Excerpt(part, maxDetail)
		fmt.Fprintf(&out, "```\n%s\n```\n", strings.ReplaceAll(text.Expose(domain.Plain(short)), "``", "⟦2 × U+0060⟧"))
		if short != part {
			out.WriteString(text.T(lang, "Careful: %d characters are left out above.\n", utf8.RuneCountInString(part)-maxDetail))
		}
	}
	out.WriteString(text.T(lang, "Reply to this message with one of:"))
	for _, o := range r.Options {
		out.WriteString("\n- " + text.Expose(shortName(cmp.Or(o.Label, o.ID))))
	}
	return out.String()
}

func shortName(part string) string {
	return text.Excerpt(strings.Join(strings.Fields(domain.Plain(part)), " "), maxName)
}

// optionNamed returns the ID of the one option that the whole of a reply names, or "".
func (r request) optionNamed(reply string) string {
	reply = normalise(reply)
	matches := slices.DeleteFunc(slices.Clone(r.Options), func(o option) bool { return normalise(o.ID) != reply && normalise(o.Label) != reply })
	if reply == "" || len(matches) != 1 {
		return ""
	}
	return matches[0].ID
}

// normalise drops case, accents and separators. A question mark stays, since a question is not an answer.
func normalise(reply string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.White_Space, unicode.Pd, unicode.Pc) || strings.ContainsRune(".,:;/!", r) {
			return -1
		}
		return r
	}, text.Fold(reply))
}
