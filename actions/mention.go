package actions

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// addMentions turns each "@name" or "@number" of the draft's mentions into a real one.
// Whoever the text does not name is mentioned at its end, so that no mention is invisible.
func (p *plan) addMentions(r *archive.Reader, text string) (string, error) {
	if len(p.Mentions) == 0 {
		return text, nil
	}
	var people []domain.Address
	var names []string
	// handles maps what may follow an @ to a person, or to "" if it fits several.
	handles := map[string]domain.Address{}
	for _, selector := range p.Mentions {
		selector = strings.TrimPrefix(strings.TrimSpace(selector), "@")
		person, address, err := r.Member(p.to.ID, selector)
		if err != nil {
			return "", err
		}
		if !slices.Contains(people, address) {
			people = append(people, address)
			names = append(names, withPhone(person.Name, person.Phone))
		}
		firstName, _, _ := strings.Cut(person.PlainName, " ")
		markedFirstName, _, _ := strings.Cut(person.Name, " ")
		for _, handle := range []string{selector, person.Name, person.PlainName, firstName, markedFirstName, person.Phone, strings.TrimPrefix(person.Phone, "+")} {
			if other, taken := handles[strings.ToLower(handle)]; taken && other != address {
				handles[strings.ToLower(handle)] = ""
			} else if handle != "" {
				handles[strings.ToLower(handle)] = address
			}
		}
	}
	text = replaceHandles(text, handles)
	for _, address := range people {
		if !strings.Contains(text, domain.Mention(address)) {
			text = strings.TrimPrefix(text+" "+domain.Mention(address), " ")
		}
	}
	p.describe("Mentions %s", strings.Join(names, ", "))
	return text, nil
}

func replaceHandles(text string, handles map[string]domain.Address) string {
	longestFirst := slices.SortedFunc(maps.Keys(handles), func(a, b string) int { return len(b) - len(a) })
	for i, handle := range longestFirst {
		longestFirst[i] = regexp.QuoteMeta(handle)
	}
	inWord := func(r rune, _ int) bool { return unicode.In(r, unicode.L, unicode.N, unicode.M) }
	var out strings.Builder
	done := 0
	for _, at := range regexp.MustCompile(`(?i)@(?:`+strings.Join(longestFirst, "|")+`)`).FindAllStringIndex(text, -1) {
		address := handles[strings.ToLower(text[at[0]+1:at[1]])]
		if address != "" && !inWord(utf8.DecodeLastRuneInString(text[:at[0]])) && !inWord(utf8.DecodeRuneInString(text[at[1]:])) {
			out.WriteString(text[done:at[0]] + domain.Mention(address))
			done = at[1]
		}
	}
	return out.String() + text[done:]
}
