package document

import (
	"errors"
	"strings"
	"testing"
)

// The people on these cards are invented.
const (
	card     = "BEGIN:VCARD\nVERSION:3.0\nN:Lima;João;;;\nFN:João Lima\nitem1.TEL;waid=5511900000001:+55 11 90000-0001\nNOTE:portão\\, fun\n dos\nPHOTO;ENCODING=b:AAAA\n BBBB\nEND:VCARD\n"
	cardText = "Name: João Lima\nPhone: +55 11 90000-0001\nNote: portão, fundos\n\n"
)

func plain(file string) (text, format string, err error) {
	reading, err := Plain(strings.NewReader(file), "", testLimit)
	return reading.Text, reading.Processor, err
}

func TestPlain(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ file, format, want string }{
		"UTF-8":                    {"ação;1,5\n", "text", "ação;1,5\n"},
		"from Excel":               {"\uFEFFação;1,5\r\n", "text", "ação;1,5\n"},
		"from an old Mac":          {"a\rb\r", "text", "a\nb\n"},
		"UTF-16":                   {"\xFF\xFEa\x00\xE7\x00\r\x00\n\x00", "text", "aç\n"},
		"empty":                    {"", "text", ""},
		"two cards":                {card + card, "vcard", cardText + cardText},
		"a card after blank lines": {"\r\n\r\n" + strings.ReplaceAll(card, "\n", "\r\n"), "vcard", cardText},
		"a card from Android": {"BEGIN:VCARD\nFN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=4A=6F=C3=\n=A3=6F\nTEL;CELL:123\nEND:VCARD",
			"vcard", "Name: João\nPhone: 123\n\n"},
		"a name with a title":        {"BEGIN:VCARD\nN:Lima;Ana;Maria;Dra.;Neta\nEND:VCARD", "vcard", "Name: Dra. Ana Maria Lima Neta\n\n"},
		"a card without a full name": {"begin:vcard\nn:Lima;Ana;;;\ntel:123\nend:vcard\n" + card, "vcard", "Name: Ana Lima\nPhone: 123\n\n" + cardText},
	} {
		if text, format, err := plain(c.file); text != c.want || format != c.format || err != nil {
			t.Errorf("%s: got %s %q, %v; want %q", name, format, text, err, c.want)
		}
	}
}

func TestPlainRefusals(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]error{"MZ\x90\x00": ErrUnknown, strings.Repeat(card, testLimit): ErrTooLarge} {
		if _, _, err := plain(file); !errors.Is(err, want) {
			t.Errorf("%.11q: got %v, want %v", file, err, want)
		}
	}
}
