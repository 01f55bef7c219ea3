package tools

import (
	"bytes"
	"regexp"

	"wamcp/domain"
)

// hintField matches a field named hint. It cannot match inside a string, where every quote is
// escaped, so no message's text is ever taken for a hint.
var hintField = regexp.MustCompile(`[{,]"hint":"(?:[^"\\]|\\.)*"`)

// nameCommand makes every hint of an answer, at any depth, name wamcp as this user runs it.
func (a *Answer) nameCommand(command string) {
	if !bytes.Contains(a.JSON, []byte("`wamcp ")) {
		return
	}
	quoted, _ := encode(command) // a string always encodes
	escaped := string(quoted[1 : len(quoted)-1])
	a.JSON = hintField.ReplaceAllFunc(a.JSON, func(field []byte) []byte {
		return []byte(domain.WithCommand(string(field), escaped))
	})
}
