package search

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	// A number matches another in any grouping only from shortestRegrouped digits on, lest 1250 find 12/50.
	shortestRegrouped = 5
	// From shortestDocument digits on, that holds even for groups that look like an amount, as those of a CEP or a CPF do.
	shortestDocument = 8
)

// number is a typed number, in each of the ways in which it can be read.
type number struct {
	amounts []amount
	// anyCents is set for an amount that was typed with no decimals.
	anyCents bool
	// groups are an amount's, as typed. 10.03 may also be a date.
	groups []string
	// code is the number without its punctuation, if that tells it from others.
	code  string
	phone phone
	// isMoney is set for an amount with a currency or a decimal comma, which is no piece of a date, a time or a CPF.
	isMoney bool
	// ending is a few digits that may be the last of a phone or a document.
	ending string
	// identifies is set for a phone, a CPF and any longer code.
	identifies bool
}

// amount has no leading or trailing zeros, and no separators.
type amount struct{ whole, fraction string }

var (
	currency = regexp.MustCompile(`(?i)^(?:r|us|u)?\$`)
	// Each notation captures the whole part and the fraction.
	brazilian = regexp.MustCompile(`^([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+)|\.(\d\d))?$`)
	english   = regexp.MustCompile(`^([1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d+))?$`)
	ungrouped = regexp.MustCompile(`^([1-9]\d*|0)(?:,(\d{1,3})|\.(\d\d?))?$`)
)

var spacedThousands = regexp.MustCompile(`\$ ?[1-9]\d{0,2}(?: \d{3})+\b`)

// dotThousands writes R$ 1 250 as R$ 1.250. With no currency, such groups are more often two numbers.
func dotThousands(text string) string {
	return spacedThousands.ReplaceAllStringFunc(text, func(found string) string {
		return "$ " + strings.Join(strings.Fields(found[len("$"):]), ".")
	})
}

var (
	currencyApart = regexp.MustCompile(`\$ +(\d)`)
	labelJoined   = regexp.MustCompile(`(\pL):(\d)`)
)

// spaceNumbers makes one field of a query's R$ 1 250, and two of CPF:123.
func spaceNumbers(query string) string {
	return labelJoined.ReplaceAllString(currencyApart.ReplaceAllString(dotThousands(query), "$$$1"), "$1 $2")
}

// amountsOf reads digits with dots and commas. 1,250 has two readings, and 10.03.2026 none.
func amountsOf(numeral string) (readings []amount) {
	for _, notation := range []*regexp.Regexp{brazilian, english, ungrouped} {
		if found := notation.FindStringSubmatch(numeral); found != nil {
			readings = append(readings, amount{strings.Join(tokens(found[1]), ""), strings.TrimRight(strings.Join(found[2:], ""), "0")})
		}
	}
	return readings
}

// spellings lists the tokens with which an amount can start, with and without its thousands apart.
func (a amount) spellings() (all [][]string) {
	wholes := [][]string{{a.whole}}
	if len(a.whole) > 3 {
		var thousands []string
		for end := len(a.whole); end > 0; end -= 3 {
			thousands = slices.Insert(thousands, 0, a.whole[max(0, end-3):end])
		}
		wholes = append(wholes, thousands)
	}
	if a.fraction == "" {
		return wholes
	}
	for _, whole := range wholes {
		for fraction := a.fraction; len(fraction) <= max(3, len(a.fraction)); fraction += "0" {
			all = append(all, append(slices.Clone(whole), fraction))
		}
	}
	return all
}

// addNumber makes t find a field that has a digit.
func (t *Term) addNumber(typed string) {
	isEdge := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.So) && r != '$' }
	typed = strings.TrimFunc(norm.NFKC.String(typed), isEdge)
	hasCurrency, hasComma := currency.MatchString(typed), strings.Contains(typed, ",")
	typed = strings.Trim(currency.ReplaceAllString(typed, ""), "$")
	groups := tokens(typed)
	n := &number{amounts: amountsOf(typed), phone: phoneOf(groups)}
	n.isMoney = len(n.amounts) > 0 && (hasCurrency || hasComma)
	if len(n.amounts) == 0 {
		t.addSpellings(t.typedTokens, strings.Join(groups, " ")) // m² and m2
		t.addPieces(groups)
	} else if !n.isMoney || !hasComma && len(groups) > 1 {
		n.groups = groups
		t.Leads = append(t.Leads, Phrase{Tokens: groups})
	}
	for _, a := range n.amounts {
		n.anyCents = n.anyCents || a.whole == strings.Join(groups, "")
		for _, spelling := range a.spellings() {
			t.Leads = append(t.Leads, Phrase{Tokens: spelling, Scattered: true})
		}
	}
	t.number = n
	if !hasComma || len(n.amounts) == 0 && len(strings.Join(groups, "")) >= cpfDigits {
		t.addCode(groups, strings.Contains(typed, " "))
	}
	if n.phone.local != "" {
		t.Leads = append(t.Leads, endingIn(n.phone.ending()))
	}
}

// addCode makes t find its number in other groupings, and as the start or the end of one that has no punctuation.
func (t *Term) addCode(groups []string, hasSpaces bool) {
	n, joined := t.number, strings.Join(groups, "")
	if code.FindString(joined) != joined || len(joined) > longestNumber {
		return
	}
	if len(joined) >= n.shortestCode(joined) {
		n.code = joined
	}
	if len(groups) == 1 && !n.isMoney && len(joined) >= shortestNumber && len(joined) < shortestDocument {
		n.ending = joined
	}
	if n.code != "" || n.ending != "" {
		t.Leads = append(t.Leads, endingIn(joined))
	}
	if n.isMoney {
		return
	}
	if wholeLengths[len(n.code)] != 0 {
		t.Leads = append(t.Leads, Phrase{Tokens: []string{n.code}, Prefix: true})
	}
	// The index does not join groups across an underscore, which stands for the slash in a file's name.
	if usual := usualGroups(n.code); usual != nil {
		t.Leads = append(t.Leads, Phrase{Tokens: usual})
	}
	// What has spaces may be several numbers, such as an amount and a date.
	n.identifies = len(n.code) > shortestDocument && (!hasSpaces || n.phone.local != "" || len(n.code) == cpfDigits)
}

func (n *number) shortestCode(joined string) int {
	switch {
	case strings.ContainsFunc(joined, unicode.IsLetter):
		return shortestNumber
	case len(n.amounts) > 0 && !n.anyCents: // 1250.00 is not 125000
		return cpfDigits
	}
	return shortestRegrouped
}

const cpfDigits, cnpjDigits, caseDigits = 11, 14, 20

// wholeLengths gives the length of a number from that of the start by which it is cited: a CPF without its check digits,
// a CNPJ's root, and a case number up to its year.
var wholeLengths = map[int]int{9: cpfDigits, 8: cnpjDigits, 13: caseDigits}

var groupLengths = map[int][]int{cpfDigits: {3, 3, 3, 2}, cnpjDigits: {2, 3, 3, 4, 2}, caseDigits: {7, 2, 4, 1, 2, 4}}

// usualGroups cuts a code as a CPF, a CNPJ or a case number is written. It is nil for any other length.
func usualGroups(code string) (groups []string) {
	for _, length := range groupLengths[len(code)] {
		groups, code = append(groups, code[:length]), code[length:]
	}
	return groups
}

// endingIn leads to the numbers that have a group ending in some characters.
func endingIn(end string) Phrase { return Phrase{Tokens: []string{numberToken(end)}, Prefix: true} }

// addPieces lets apto302 find "apto 302", "ap. 302" and "apartamento 302", and 2kg find "2 kg".
func (t *Term) addPieces(groups []string) {
	if len(groups) != 1 {
		return
	}
	pieces := splitWord([]rune(groups[0]), false)
	switch {
	case len(pieces) != 2:
	case len(pieces[0]) > 1 && isPlain(pieces[0]):
		for _, word := range append(equivalents(pieces[0]), pieces[0]) {
			t.addSpellings(word+" "+pieces[1], word+pieces[1])
		}
	case len(pieces[1]) > 1 && isPlain(pieces[1]):
		t.addSpellings(pieces[0] + " " + pieces[1])
	}
}
