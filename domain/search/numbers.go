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
	typed = strings.Trim(currency.ReplaceAllString(typed, ""), "$")
	groups := tokens(typed)
	n := &number{amounts: amountsOf(typed), phone: phoneOf(groups)}
	hasComma := strings.Contains(typed, ",")
	if len(n.amounts) == 0 {
		t.addSpellings(t.typedTokens, strings.Join(groups, " ")) // m² and m2
		t.addPieces(groups)
	} else if !hasComma {
		n.groups = groups
		t.Leads = append(t.Leads, Phrase{Tokens: groups})
	}
	for _, a := range n.amounts {
		n.anyCents = n.anyCents || a.whole == strings.Join(groups, "")
		for _, spelling := range a.spellings() {
			t.Leads = append(t.Leads, Phrase{Tokens: spelling, Scattered: true})
		}
	}
	if joined := strings.Join(groups, ""); !hasComma && code.FindString(joined) == joined && len(joined) <= longestNumber {
		if len(joined) >= n.shortestCode(joined) {
			n.code = joined
			t.Leads = append(t.Leads, endingIn(joined))
		}
	}
	if n.phone.local != "" {
		t.Leads = append(t.Leads, endingIn(n.phone.ending()))
	}
	t.number = n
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

const cpfDigits = 11

// endingIn leads to the numbers that have a group ending in some characters.
func endingIn(end string) Phrase { return Phrase{Tokens: []string{numberToken(end)}, Prefix: true} }

// addPieces lets apto302 find "apto 302", "ap. 302" and "apartamento 302".
func (t *Term) addPieces(groups []string) {
	if len(groups) != 1 {
		return
	}
	pieces := splitWord([]rune(groups[0]), false)
	if len(pieces) != 2 || len(pieces[0]) < 2 || !isPlain(pieces[0]) {
		return
	}
	for _, word := range append(equivalents(pieces[0]), pieces[0]) {
		t.addSpellings(word+" "+pieces[1], word+pieces[1])
	}
}

// group is a run of digits, or of letters, in a text.
type group struct {
	text       string // in lower case
	start, end int
	// continues is set if only the punctuation of a number lies between it and the group before.
	continues bool
	// inAmount is set for the 250 of 31.250 and the 50 of 12,50, which are no numbers of their own.
	inAmount bool
}

// numeral is an amount in a text.
type numeral struct {
	written  string
	readings []amount
}

var (
	groupPattern   = regexp.MustCompile(`[0-9]+|[A-Za-z]+`)
	numeralPattern = regexp.MustCompile(`[0-9]+(?:[.,][0-9]+)*`)
	groupSeparator = regexp.MustCompile(`^[ \x{A0}()./\p{Pd}]{0,3}$`)
	// checkDigits follow what only looks like an amount: the start of a CPF, an RG or a CNPJ.
	checkDigits = regexp.MustCompile(`^(?:-[0-9Xx]{1,2}|/[0-9]{4})\b`)
)

// numbersIn finds the amounts and the groups of one line.
func numbersIn(line string) (numerals []numeral, groups []group) {
	inAmount := make([]bool, len(line))
	for _, at := range numeralPattern.FindAllStringIndex(line, -1) {
		written := line[at[0]:at[1]]
		readings := amountsOf(written)
		numerals = append(numerals, numeral{written, readings})
		mayBeList := english.MatchString(written) && !strings.Contains(written, ".") // 301,302
		if len(readings) > 0 && strings.ContainsAny(written, ".,") && !mayBeList && !checkDigits.MatchString(line[at[1]:]) {
			for i := at[0]; i < at[1]; i++ {
				inAmount[i] = true
			}
		}
	}
	end := 0
	for _, at := range groupPattern.FindAllStringIndex(line, -1) {
		groups = append(groups, group{strings.ToLower(line[at[0]:at[1]]), at[0], at[1], groupSeparator.MatchString(line[end:at[0]]), inAmount[at[0]]})
		end = at[1]
	}
	return numerals, groups
}

// spellingIn is how a line first writes the number, or "".
func (n *number) spellingIn(line *numberLine) string {
	for _, numeral := range line.numerals {
		if slices.ContainsFunc(numeral.readings, n.equals) {
			return numeral.written
		}
	}
	for end := range line.groups {
		if start := n.startOfRun(line.groups[:end+1]); start >= 0 {
			written := line.text[line.groups[start].start:line.groups[end].end]
			if strings.Count(written, ")") > strings.Count(written, "(") {
				written = "(" + written
			}
			return written
		}
	}
	return ""
}

func (n *number) equals(a amount) bool {
	return slices.Contains(n.amounts, a) || n.anyCents && slices.Contains(n.amounts, amount{whole: a.whole})
}

// startOfRun is where the number starts if the last of some groups ends it, or else -1.
func (n *number) startOfRun(groups []group) int {
	var run []string
	var joined string
	var inAmount bool
	for i, g := range slices.Backward(groups) {
		run, joined, inAmount = slices.Insert(run, 0, g.text), g.text+joined, inAmount || g.inAmount
		isCode := n.code != "" && (joined == n.code || strings.TrimLeft(joined, "0") == n.code)
		if !inAmount && slices.Equal(run, n.groups) || isCode && (!inAmount || len(joined) >= shortestDocument) {
			return i
		}
		if !g.continues || !strings.HasSuffix(n.code, joined) && len(run) >= len(n.groups) {
			break
		}
	}
	return n.phone.startOfRun(groups)
}
