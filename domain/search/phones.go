package search

import (
	"regexp"
	"slices"
	"strings"
)

// localDigits is the length of a Brazilian number without its area code and its ninth digit.
const localDigits = 8

// phone is a Brazilian number. area may be unknown, and local has the ninth digit if it is a mobile's.
type phone struct{ area, local string }

// dialled matches a number with or without the country or a carrier, and the area.
var dialled = regexp.MustCompile(`^(?:(?:55|0055|550|0|0\d\d)?(1[1-9]|2[12478]|3[1-578]|4[1-9]|5[1345]|6[1-9]|7[13-579]|8[1-9]|9[1-9]))?(9\d{8}|[2-9]\d{7})$`)

// longestDialled is the most digits that dialled matches.
const longestDialled = 15

// phoneOf reads groups of digits, and is zero if they are no phone number. The last group of a CPF, a CEP or an amount is too short for one.
func phoneOf(groups []string) phone {
	if len(groups) == 0 || len(groups[len(groups)-1]) < 4 {
		return phone{}
	}
	found := dialled.FindStringSubmatch(strings.Join(groups, ""))
	if found == nil {
		return phone{}
	}
	p := phone{found[1], found[2]}
	if len(p.local) == localDigits && p.local[0] >= '6' {
		p.local = "9" + p.local
	}
	return p
}

// ending is what all spellings of the number have.
func (p phone) ending() string { return p.local[len(p.local)-localDigits:] }

// startOfRun is where the number starts if the last of some groups ends it, or else -1.
// It reads as far back as a number can reach, so that another area's number is not taken for one with no area.
func (p phone) startOfRun(groups []group) int {
	if p.local == "" || !strings.HasSuffix(groups[len(groups)-1].text, p.local[len(p.local)-4:]) {
		return -1
	}
	var run []string
	var written phone
	start, digits := -1, 0
	for i, g := range slices.Backward(groups) {
		run, digits = slices.Insert(run, 0, g.text), digits+len(g.text)
		if longer := phoneOf(run); longer.local != "" {
			written, start = longer, i
		}
		if !g.continues || digits >= longestDialled {
			break
		}
	}
	if written.local != p.local || written.area != p.area && written.area != "" && p.area != "" {
		return -1
	}
	return start
}
