package hosts

import (
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonSyntax is JSON with comments and trailing commas.
type jsonSyntax struct{}

func (jsonSyntax) complete(text string) string {
	for _, ending := range []string{"", "\n", "{}\n", "\n{}\n"} {
		if _, err := hujson.Parse([]byte(text + ending)); err == nil {
			return text + ending
		}
	}
	return text
}

func (jsonSyntax) toJSON(text string) ([]byte, error) {
	data, err := hujson.Standardize([]byte(text))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return data, nil
}

// member takes the last of repeated keys, as JavaScript does.
func member(v hujson.Value, key string) (hujson.ObjectMember, bool) {
	if object, isObject := v.Value.(*hujson.Object); isObject {
		for _, m := range slices.Backward(object.Members) {
			if m.Name.Value.(hujson.Literal).String() == key {
				return m, true
			}
		}
	}
	return hujson.ObjectMember{}, false
}

func (jsonSyntax) locate(text string, path ...string) (p place, found bool) {
	var m hujson.ObjectMember
	m.Value, _ = hujson.Parse([]byte(text)) // the document is valid
	for _, key := range path {
		m, found = member(m.Value, key)
		if !found {
			return p, false
		}
	}
	p.span = span{m.Value.StartOffset, m.Value.EndOffset}
	if array, isArray := m.Value.Value.(*hujson.Array); isArray {
		for _, item := range array.Elements {
			p.items = append(p.items, span{item.StartOffset, item.EndOffset})
		}
	}
	p.withSibling = func(f field, _ string) string {
		return span{p.end, p.end}.replace(text, ", "+quote(f.key)+": "+f.value)
	}
	return p, true
}

func (jsonSyntax) add(text, eol, section, name string, fields []field) string {
	root, _ := hujson.Parse([]byte(text)) // the document is valid
	l := layout{eol, indentation(root)}
	entry := field{name, l.object(2, fields...)}
	servers, found := member(root, section)
	switch {
	case !found:
		return l.appendTo(text, root, 0, field{section, l.object(1, entry)})
	case servers.Value.Value.Kind() == 'n': // null
		return span{servers.Value.StartOffset, servers.Value.EndOffset}.replace(text, l.object(1, entry))
	}
	return l.appendTo(text, servers.Value, 1, entry)
}

// indentation returns the white space before the first key, or else two spaces.
func indentation(root hujson.Value) string {
	if members := root.Value.(*hujson.Object).Members; len(members) > 0 {
		lines := strings.Split(string(members[0].Name.BeforeExtra), "\n")
		if last := lines[len(lines)-1]; len(lines) > 1 && strings.Trim(last, " \t") == "" {
			return last
		}
	}
	return "  "
}

// layout is how a document breaks and indents its lines.
type layout struct{ eol, indent string }

func (l layout) line(depth int) string { return l.eol + strings.Repeat(l.indent, depth) }

func (l layout) member(depth int, f field) string {
	return l.line(depth) + quote(f.key) + ": " + f.value
}

func (l layout) object(depth int, fields ...field) string {
	members := make([]string, len(fields))
	for i, f := range fields {
		members[i] = l.member(depth+1, f)
	}
	return "{" + strings.Join(members, ",") + l.line(depth) + "}"
}

// appendTo puts a member at the end of an object, after any comments there.
func (l layout) appendTo(text string, object hujson.Value, depth int, f field) string {
	brace := object.EndOffset - 1
	end := len(strings.TrimRight(text[:brace], " \t\r\n"))
	added := l.member(depth+1, f)
	if !strings.Contains(text[end:brace], "\n") {
		added += l.line(depth)
	}
	text = span{end, end}.replace(text, added)
	if members := object.Value.(*hujson.Object).Members; len(members) > 0 {
		// hujson marks a trailing comma by giving the last value an AfterExtra.
		if last := members[len(members)-1].Value; last.AfterExtra == nil {
			text = span{last.EndOffset, last.EndOffset}.replace(text, ",")
		}
	}
	return text
}
