package document

import (
	"cmp"
	"io"
	"iter"
	"mime/quotedprintable"
	"slices"
	"strings"

	"wamcp/domain"
)

const cardStart = "BEGIN:VCARD"

var cardLabels = map[string]string{
	"NICKNAME": "Nickname", "ORG": "Organisation", "TITLE": "Title", "ROLE": "Role", "TEL": "Phone", "EMAIL": "Email",
	"ADR": "Address", "LABEL": "Address", "GEO": "Location", "URL": "Site", "BDAY": "Birthday", "ANNIVERSARY": "Anniversary", "NOTE": "Note",
	"CATEGORIES": "Groups", "IMPP": "Messaging", "X-SOCIALPROFILE": "Profile", "X-WA-BIZ-NAME": "Business", "X-WA-BIZ-DESCRIPTION": "About",
}

// cardBookkeeping has the fields that say nothing of the person.
var cardBookkeeping = []string{"BEGIN", "VERSION", "PRODID", "REV", "UID", "X-ABUID", "X-ABLABEL", "X-ABADR", "X-ABSHOWAS", "X-WA-LID", "X-IMAGETYPE", "X-IMAGEHASH"}

// maxCardFields bounds the time, since each value is decoded by itself. Real cards reach the limit on text long before.
const maxCardFields = 100_000

// maxOtherFields is how many names of fields that are not read a note gives.
const maxOtherFields = 10

func trimCards(text string) string { return strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF")) }

func isCard(text string) bool {
	text = trimCards(text)
	return strings.EqualFold(text[:min(len(text), len(cardStart))], cardStart)
}

// readCards gives a labelled line for each field that a person would read. label is the charset of the values that name none.
func readCards(undecoded, label string, limit int) (domain.Reading, error) {
	var out, rest strings.Builder
	var fullName, joinedName string
	var notes notes
	var others []string
	fields := 0
	// The last END is for a card that was cut short.
	for p := range properties(unifyLineEnds(trimCards(undecoded)) + "\nEND:") {
		if out.Len() > limit+len("\n\n") {
			break
		}
		if p.name == "PHOTO" || p.name == "LOGO" {
			notes.omit(pictures)
			continue
		}
		if p.name != "END" && p.value == "" || slices.Contains(cardBookkeeping, p.name) {
			continue
		}
		if fields++; fields > maxCardFields {
			return domain.Reading{}, ErrTooLarge
		}
		value, err := decode([]byte(p.value), cmp.Or(p.charset, label), &notes)
		if err != nil {
			return domain.Reading{}, err
		}
		switch {
		case p.name == "FN":
			fullName = cardLine("Name", value)
		case p.name == "N":
			joinedName = cardLine("Name", inSpokenOrder(value))
		case p.name == "END":
			if card := cmp.Or(fullName, joinedName) + rest.String(); card != "" {
				out.WriteString(card + "\n")
			}
			fullName, joinedName = "", ""
			rest.Reset()
		case cardLabels[p.name] != "":
			rest.WriteString(cardLine(cardLabels[p.name], value))
		case len(others) <= maxOtherFields:
			others = appendOnce(others, fieldName(p.name))
		}
	}
	if len(others) > maxOtherFields {
		others[maxOtherFields] = "others"
	}
	if len(others) > 0 {
		notes.omit(omission("the fields " + strings.Join(others, ", ")))
	}
	return domain.Reading{Text: out.String(), Processor: "vcard", Note: notes.String()}, nil
}

// inSpokenOrder takes a name as family;given;middle;title;suffix.
func inSpokenOrder(name string) string {
	parts := strings.SplitN(name, ";", 5)
	return strings.Join([]string{item(parts, 3), item(parts, 1), item(parts, 2), parts[0], item(parts, 4)}, " ")
}

// fieldName keeps a sender's words out of a note.
func fieldName(name string) string {
	if len(name) > 32 || strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-") != "" {
		return "with damaged names"
	}
	return name
}

var cardEscapes = strings.NewReplacer(`\n`, " ", `\N`, " ", `\,`, ",", `\;`, ";", `\:`, ":", `\\`, `\`, ";", " ")

func cardLine(label, value string) string {
	if value = strings.Join(strings.Fields(cardEscapes.Replace(value)), " "); value == "" {
		return ""
	}
	return label + ": " + value + "\n"
}

// property is an unfolded line of a card. Its name is without its group, and its value is still in its charset.
type property struct{ name, charset, value string }

func properties(text string) iter.Seq[property] {
	lines := strings.Split(text, "\n")
	return func(yield func(property) bool) {
		for i := 0; i < len(lines); i++ {
			head, _, _ := strings.Cut(lines[i], ":")
			isQuoted := strings.Contains(strings.ToUpper(head), "QUOTED-PRINTABLE") // as Android and Outlook write accents
			var line string
			line, i = unfold(lines, i, isQuoted)
			head, value, _ := strings.Cut(line, ":")
			name, parameters, _ := strings.Cut(strings.ToUpper(head), ";")
			p := property{name: name[strings.LastIndexByte(name, '.')+1:], value: value}
			if _, after, found := strings.Cut(parameters, "CHARSET="); found {
				p.charset, _, _ = strings.Cut(strings.ReplaceAll(after, `"`, ""), ";")
			}
			if isQuoted {
				if decoded, err := io.ReadAll(quotedprintable.NewReader(strings.NewReader(value))); err == nil {
					p.value = string(decoded)
				}
			}
			if !yield(p) {
				return
			}
		}
	}
}

// unfold joins the line at first with those that continue it, and returns the index of the last.
func unfold(lines []string, first int, isQuoted bool) (line string, last int) {
	var joined strings.Builder
	piece := lines[first]
	for last = first; last+1 < len(lines); last++ {
		next := lines[last+1]
		if before, isSoft := strings.CutSuffix(piece, "="); isSoft && isQuoted && !strings.HasPrefix(next, "END:") {
			joined.WriteString(before)
			piece = next
		} else if strings.HasPrefix(next, " ") || strings.HasPrefix(next, "\t") {
			joined.WriteString(piece)
			piece = next[1:]
		} else {
			break
		}
	}
	return joined.String() + piece, last
}
