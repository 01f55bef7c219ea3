package exports

import (
	"bytes"
	"mime"
	"os"
	"strings"
	"testing"

	"wamcp/domain"
)

func TestEveryFormatIsComplete(t *testing.T) {
	docs, err := os.ReadFile("../docs/exports.md")
	must(t, err)
	for _, info := range Formats {
		if info.Name == Files {
			continue
		}
		t.Run(string(info.Name), func(t *testing.T) {
			if info.Name == "" || info.Title == "" || info.write == nil || info.volumeSize <= 0 {
				t.Fatalf("it lacks a name, a title, a writer or a volume size: %+v", info)
			}
			if parsed, err := parseFormat(string(info.Name)); err != nil || parsed.info().Extension != info.Extension {
				t.Errorf("its name is not in lower case, or is another format's too: %v", err)
			}
			var chosen Request
			if err := (Destination{Path: "chat" + info.Extension}).Apply(&chosen); err != nil || info.Extension == "" || chosen.Format != info.Name {
				t.Errorf("the extension %q chooses %q: %v", info.Extension, chosen.Format, err)
			}
			if _, _, err := mime.ParseMediaType(info.MediaType); err != nil {
				t.Errorf("media type %q: %v", info.MediaType, err)
			}
			if !bytes.Contains(docs, []byte("\n| `"+info.Name+"` | ")) {
				t.Error("the table of formats in docs/exports.md has no row for it")
			}
			checkWriter(t, info)
		})
	}
}

// checkWriter writes a partial export of one message. A format that is text must show the message and the stop reason.
func checkWriter(t *testing.T, info FormatInfo) {
	doc := document{
		head:            domain.Heading{MessageCount: 1, Coverage: domain.Coverage{StopReason: domain.LimitReached}},
		onMissingGlyphs: func([]string) {},
		entries: func(yield func(*domain.Entry, error) bool) {
			yield(&domain.Entry{Number: 1, Message: domain.Message{Type: domain.TextMessage, Text: "jabuticaba"}}, nil)
		},
	}
	var written strings.Builder
	must(t, info.write(t.Context(), &written, doc))
	if written.Len() == 0 {
		t.Error("nothing was written")
	}
	for _, want := range []string{"jabuticaba", string(domain.LimitReached)} {
		if !info.binary && !strings.Contains(written.String(), want) {
			t.Errorf("the document lacks %q", want)
		}
	}
}
