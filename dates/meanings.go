package dates

import "slices"

// maxDigits keeps any count of hours inside a time.Duration.
const maxDigits = 5

// meaningsAt returns every meaning that starts at the first token, the longest first.
func meaningsAt(tokens []token) []meaning {
	found := slices.Concat(writtenMeanings(tokens), compoundNumbers(tokens), digitMeanings(tokens[0]))
	for _, m := range found {
		if m.kind == unitName {
			m.kind = unitsName
			found = append(found, m)
		}
	}
	slices.SortStableFunc(found, func(a, b meaning) int { return b.length - a.length })
	return found
}

// writtenMeanings looks up the first token, then the first two, and so on. A hyphen between words counts as a space.
func writtenMeanings(tokens []token) []meaning {
	var found []meaning
	spelling, words := "", 0
	for i := 0; i < len(tokens) && words < longestEntry; i++ {
		if i > 0 && tokens[i].text == tightHyphen {
			continue
		}
		spelling += " " + tokens[i].text
		words++
		for _, s := range vocabulary()[spelling[1:]] {
			found = append(found, meaning{s, tokens[0], i + 1})
		}
	}
	return found
}

// compoundNumbers reads "vinte e um", "treinta y uno" and "twenty-first".
func compoundNumbers(tokens []token) []meaning {
	last := 1
	if len(tokens) > 2 && slices.Contains([]string{"e", "y", tightHyphen}, tokens[1].text) {
		last = 2
	}
	if last >= len(tokens) {
		return nil
	}
	var found []meaning
	for _, tens := range vocabulary()[tokens[0].text] {
		if tens.kind != count || tens.value < 20 || tens.value%10 != 0 {
			continue
		}
		for _, ones := range vocabulary()[tokens[last].text] {
			if (ones.kind == count || ones.kind == ordinal) && ones.value < 10 {
				found = append(found, meaning{sense{ones.kind, tens.value + ones.value}, tokens[0], last + 1})
			}
		}
	}
	return found
}

// digitMeanings tells what a token in digits can be, by its shape.
func digitMeanings(t token) []meaning {
	var kinds []kind
	switch length := len(t.text); {
	case t.clock != nil:
		return []meaning{{sense{kind: clockTime}, t, 1}}
	case !isDigit(rune(t.text[0])) || length > maxDigits:
		return nil
	case t.feminine && length == 1 && t.text >= "2" && t.text <= "6":
		// Monday to Friday in Portuguese, and never a day of the month.
		return []meaning{{sense{weekdayName, digits(t.text) - 1}, t, 1}}
	case t.ordinal:
		kinds = []kind{ordinal, nth, numeral}
	case length == 1:
		kinds = []kind{count, numeral}
	case length == 2:
		kinds = []kind{count, numeral, twoDigits}
	case length == 4:
		kinds = []kind{count, fourDigits}
	default:
		kinds = []kind{count}
	}
	found := make([]meaning, len(kinds))
	for i, k := range kinds {
		found[i] = meaning{sense{k, digits(t.text)}, t, 1}
	}
	return found
}
