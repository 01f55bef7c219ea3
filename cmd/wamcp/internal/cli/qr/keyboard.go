package qr

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"strings"
)

// keyboard turns what is typed into answers. It starts a read only when one is wanted,
// because a read cannot be withdrawn, and the menu may use the terminal next.
type keyboard struct {
	in io.Reader
	// wanted allows one read for each value.
	wanted chan struct{}
	// answers is closed at the end of the input.
	answers chan string
}

func newKeyboard(in io.Reader) *keyboard {
	k := &keyboard{in: in, wanted: make(chan struct{}), answers: make(chan string)}
	go k.gather()
	return k
}

func (k *keyboard) Read(p []byte) (int, error) {
	<-k.wanted
	return k.in.Read(p)
}

// gather yields each line, and a pasted JSON object of many lines as one.
// An empty line ends an object that was cut short.
func (k *keyboard) gather() {
	defer close(k.answers)
	var answer strings.Builder
	for lines := bufio.NewScanner(k); lines.Scan(); {
		line := strings.TrimSpace(lines.Text())
		answer.WriteString(line)
		if answer.Len() > 0 && (line == "" || !isUnfinishedObject(answer.String())) {
			k.answers <- answer.String()
			answer.Reset()
		}
	}
}

func isUnfinishedObject(text string) bool {
	err := json.NewDecoder(strings.NewReader(text)).Decode(new(json.RawMessage))
	return strings.HasPrefix(text, "{") && errors.Is(err, io.ErrUnexpectedEOF)
}
