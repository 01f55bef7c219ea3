package hosts

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

type tomlSyntax struct{}

func (tomlSyntax) complete(text string) string { return text }

func (tomlSyntax) toJSON(text string) ([]byte, error) {
	var data any
	err := toml.Unmarshal([]byte(text), &data)
	if wrong, hasPosition := errors.AsType[*toml.DecodeError](err); hasPosition {
		line, column := wrong.Position()
		return nil, fmt.Errorf("line %d, column %d: %s", line, column, strings.TrimPrefix(wrong.Error(), "toml: "))
	} else if err != nil {
		return nil, err
	}
	return json.Marshal(data)
}

func spanOf(node *unstable.Node) span {
	return span{int(node.Raw.Offset), int(node.Raw.Offset + node.Raw.Length)}
}

// keyOf reads a dotted key, and gives the span of its last part.
func keyOf(node *unstable.Node) (parts []string, last span) {
	for key := node.Key(); key.Next(); {
		parts = append(parts, string(key.Node().Data))
		last = spanOf(key.Node())
	}
	return parts, last
}

func (tomlSyntax) locate(text string, path ...string) (place, bool) {
	var parser unstable.Parser
	var table []string
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		switch node := parser.Expression(); {
		case node.Kind != unstable.KeyValue:
			table, _ = keyOf(node)
		case startsWith(path, table):
			if p, found := locateIn(text, node, path[len(table):], false); found {
				return p, true
			}
		}
	}
	return place{}, false
}

func startsWith(path, start []string) bool {
	return len(start) <= len(path) && slices.Equal(path[:len(start)], start)
}

// locateIn looks for path in a key and its value, and in the inline tables below.
func locateIn(text string, pair *unstable.Node, path []string, inline bool) (p place, found bool) {
	key, lastPart := keyOf(pair)
	if !startsWith(path, key) {
		return p, false
	}
	value := pair.Value()
	whole := spanOf(pair)
	if rest := path[len(key):]; len(rest) > 0 {
		for inner := value.Children(); !found && value.Kind == unstable.InlineTable && inner.Next(); {
			p, found = locateIn(text, inner.Node(), rest, true)
		}
		return p, found
	}
	p.span = span{whole.end - len(strings.TrimLeft(text[lastPart.end:whole.end], " \t=")), whole.end}
	for item := value.Children(); value.Kind == unstable.Array && item.Next(); {
		p.items = append(p.items, spanOf(item.Node()))
	}
	p.withSibling = func(f field, separator string) string {
		if inline {
			separator = ", "
		}
		return span{whole.start, whole.start}.replace(text, text[whole.start:lastPart.start]+f.key+" = "+f.value+separator)
	}
	return p, true
}

func (t tomlSyntax) add(text, eol, section, name string, fields []field) string {
	pairs := make([]string, len(fields))
	for i, f := range fields {
		pairs[i] = f.key + " = " + f.value
	}
	// An inline table cannot be added to from outside its braces.
	if servers, inline := t.locate(text, section); inline {
		server := " " + name + " = { " + strings.Join(pairs, ", ") + " }"
		if strings.Contains(text[servers.start:servers.end], "=") {
			server += ","
		}
		return span{servers.start + 1, servers.start + 1}.replace(text, server)
	}
	for text != "" && !strings.HasSuffix(text, eol+eol) {
		text += eol
	}
	return text + "[" + section + "." + name + "]" + eol + strings.Join(pairs, eol) + eol
}
