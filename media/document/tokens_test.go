package document

import (
	"errors"
	"strconv"
	"strings"
	"testing"
)

func TestXMLThatWouldFillTheMemoryIsRefused(t *testing.T) {
	t.Parallel()
	var styles strings.Builder
	for i := range maxNamed + 2 {
		styles.WriteString(`<style name="` + strconv.Itoa(i) + `"/>`)
	}
	for name, file := range map[string][]byte{
		"the styles of a DOCX": word(t, "", "word/styles.xml", "<styles>"+strings.Repeat("<a/>", maxHeld)+"</styles>"),
		"one cell":             sheets(t, "", "<row><c><is>"+strings.Repeat("<r/>", maxHeld)+"</is></c></row>"),
		"one tag":              word(t, `<a b="`+strings.Repeat("c", maxToken+8192)+`"/>`),
		"depth":                word(t, strings.Repeat("<a>", maxDepth)),
		"the styles of an ODT": opened(t, styles.String()),
	} {
		if _, _, err := office(file); !errors.Is(err, ErrTooIntricate) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestElementsThatAreNotHeldAreNotCounted(t *testing.T) {
	t.Parallel()
	text, _, err := office(sheets(t, "", strings.Repeat("<row/>", maxHeld)+"<row><c><v>7</v></c></row>"))
	if !strings.Contains(text, "\n7\n") || err != nil {
		t.Errorf("got %q, %v", text, err)
	}
}
