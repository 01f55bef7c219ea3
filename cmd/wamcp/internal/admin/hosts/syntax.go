package hosts

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// syntax reads and edits one file format. Changes are made to the text itself, so whatever
// they do not touch stays as its author left it. A path is a list of keys from the top.
type syntax interface {
	// complete makes a whole document of a text that is blank or only comments.
	complete(text string) string
	// toJSON gives the data of a document, or says on which line it is wrong.
	toJSON(text string) ([]byte, error)
	// locate finds a value in a valid document.
	locate(text string, path ...string) (place, bool)
	// add adds a new server to a valid document. New lines end in eol.
	add(text, eol, section, name string, fields []field) string
}

// field is a key and its value, written in the part of JSON that is TOML too.
type field struct{ key, value string }

// span is a range of bytes.
type span struct{ start, end int }

func (s span) replace(text, with string) string { return text[:s.start] + with + text[s.end:] }

// place is the position in the text of a value and, if it is a list, of its items.
type place struct {
	span
	items []span
	// withSibling returns the document with one more field next to this one.
	withSibling func(f field, eol string) string
}

func quote(text string) string {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // strings always encode
	return strings.TrimSpace(quoted.String())
}

func quoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, ", ")
}

func list(words []string) string { return "[" + quoteAll(words) + "]" }

// setItems turns the list at p from one set of words into another, item by item to keep the comments between them.
func (p place) setItems(text string, from, to []string) string {
	if len(p.items) == 0 || len(to) < len(p.items) {
		return p.replace(text, list(to))
	}
	if more := to[len(p.items):]; len(more) > 0 {
		end := p.items[len(p.items)-1].end
		text = span{end, end}.replace(text, ", "+quoteAll(more))
	}
	for i, item := range slices.Backward(p.items) {
		if from[i] != to[i] {
			text = item.replace(text, quote(to[i]))
		}
	}
	return text
}
