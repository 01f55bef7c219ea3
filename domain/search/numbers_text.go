package search

import (
	"regexp"
	"slices"
	"strings"
)

// group is a run of digits, or of letters, in a text.
type group struct {
	text       string // in lower case
	start, end int
	// continues is set if only the punctuation of a number lies between it and the group before.
	continues bool
	// afterComma is set if a bare comma does. That joins only the groups of a long code, lest 125000 find 1250,00.
	afterComma bool
	// inAmount is set for the 250 of 31.250 and the 50 of 12,50, which are no numbers of their own.
	inAmount bool
}

// numeral is an amount in a text.
type numeral struct {
	written  string
	readings []amount
	// inCode is set for the 10 of 10/12 and of 10:30.
	inCode bool
}

var (
	groupPattern   = regexp.MustCompile(`[0-9]+|[A-Za-z]+`)
	numeralPattern = regexp.MustCompile(`[0-9]+(?:[.,][0-9]+)*`)
	groupSeparator = regexp.MustCompile(`^[ \x{A0}()./_\p{Pd}]{0,3}$`)
	// checkDigits follow what only looks like an amount: the start of a CPF, an RG or a CNPJ.
	checkDigits = regexp.MustCompile(`^(?:-[0-9Xx]{1,2}|/[0-9]{4})\b`)
)

// numbersIn finds the amounts and the groups of one line.
func numbersIn(line string) (numerals []numeral, groups []group) {
	inAmount := make([]bool, len(line))
	for _, at := range numeralPattern.FindAllStringIndex(line, -1) {
		written := line[at[0]:at[1]]
		readings := amountsOf(written)
		numerals = append(numerals, numeral{written, readings, isInCode(line, at[0], at[1])})
		mayBeList := english.MatchString(written) && !strings.Contains(written, ".") // 301,302
		if len(readings) > 0 && strings.ContainsAny(written, ".,") && !mayBeList && !checkDigits.MatchString(line[at[1]:]) {
			for i := at[0]; i < at[1]; i++ {
				inAmount[i] = true
			}
		}
	}
	end := 0
	for _, at := range groupPattern.FindAllStringIndex(line, -1) {
		between := line[end:at[0]]
		groups = append(groups, group{strings.ToLower(line[at[0]:at[1]]), at[0], at[1], groupSeparator.MatchString(between), between == ",", inAmount[at[0]]})
		end = at[1]
	}
	return numerals, groups
}

// isInCode reports whether a slash or a colon ties the numeral at some place to another, and nothing marks it as money.
func isInCode(line string, start, end int) bool {
	ties := func(mark, beyond int) bool {
		return beyond >= 0 && beyond < len(line) && (line[mark] == '/' || line[mark] == ':') && isDigit(rune(line[beyond]))
	}
	return (ties(start-1, start-2) || ties(end, end+1)) && !strings.Contains(line[start:end], ",") && !strings.Contains(line[max(0, start-2):start], "$")
}

// spellingIn is how a line first writes the number, or "".
func (n *number) spellingIn(line *numberLine) string {
	for _, numeral := range line.numerals {
		if slices.ContainsFunc(numeral.readings, n.equals) && (!n.isMoney || !numeral.inCode) || n.isPartOf(numeral.written) {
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
		continues := g.continues || g.afterComma && n.identifies && len(n.code) >= cpfDigits
		if !continues || !strings.HasSuffix(n.code, joined) && len(run) >= len(n.groups) {
			break
		}
	}
	return n.phone.startOfRun(groups)
}

// isPartOf reports whether n is the start or the end of a long number that has no punctuation, or all of one but its zeros.
func (n *number) isPartOf(digits string) bool {
	if before, found := strings.CutSuffix(digits, n.ending); found && n.ending != "" && !strings.ContainsAny(digits, ".,") {
		return strings.Trim(before, "0") == "" || len(digits) >= cpfDigits-1 && len(digits) <= cnpjDigits
	}
	return !n.isMoney && len(digits) == wholeLengths[len(n.code)] && strings.HasPrefix(digits, n.code)
}
