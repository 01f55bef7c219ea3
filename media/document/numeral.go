package document

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// numeral is a way of writing an item's number, under Word's name for it.
type numeral string

const (
	bullet      numeral = "bullet"
	noNumber    numeral = "none"
	digits      numeral = "decimal"
	twoDigits   numeral = "decimalZero"
	upperRoman  numeral = "upperRoman"
	lowerRoman  numeral = "lowerRoman"
	upperLetter numeral = "upperLetter"
	lowerLetter numeral = "lowerLetter"
	ordinal     numeral = "ordinal"
	ordinalWord numeral = "ordinalText"
	countWord   numeral = "cardinalText"
	// OpenDocument has these two besides. After z they go aa, ab, where Word's go aa, bb.
	upperColumn numeral = "upperColumn"
	lowerColumn numeral = "lowerColumn"
)

// maxSpelt is the largest number that is written in anything but digits.
const maxSpelt = 999

// spell writes n. language is a tag such as pt-BR, and "" counts as Portuguese. Where it cannot, it gives digits and false.
func (format numeral) spell(n int, language string) (text string, isExact bool) {
	plain := strconv.Itoa(n)
	switch format {
	case noNumber, bullet:
		return "", true
	case digits, "":
		return plain, true
	case twoDigits:
		return fmt.Sprintf("%02d", n), true
	}
	if n < 1 || n > maxSpelt {
		return plain, false
	}
	switch format {
	case upperRoman:
		return roman(n), true
	case upperLetter:
		return strings.Repeat(string(rune('A'+(n-1)%26)), (n+25)/26), true
	case upperColumn:
		for ; n > 0; n = (n - 1) / 26 {
			text = string(rune('A'+(n-1)%26)) + text
		}
		return text, true
	case lowerRoman, lowerLetter, lowerColumn:
		text, _ = numeral("upper"+strings.TrimPrefix(string(format), "lower")).spell(n, language)
		return strings.ToLower(text), true
	}
	switch base, _, _ := strings.Cut(strings.ToLower(language), "-"); base {
	case "pt", "":
		text = format.inPortuguese(n)
	case "en":
		text = format.inEnglish(n)
	}
	if text == "" {
		return plain, false
	}
	letters := []rune(text)
	letters[0] = unicode.ToUpper(letters[0])
	return string(letters), true
}

// byPlace returns the words for the hundreds, tens and units of n that are not 0. Each list has those for 1 to 9.
func byPlace(n int, hundreds, tens, units string) (words []string) {
	for i, digit := range []int{n / 100, n / 10 % 10, n % 10} {
		if digit > 0 {
			words = append(words, nth([]string{hundreds, tens, units}[i], digit))
		}
	}
	return words
}

// nth counts a list's words from 1.
func nth(list string, n int) string { return strings.Fields(list)[n-1] }

func roman(n int) string {
	return strings.Join(byPlace(n, "C CC CCC CD D DC DCC DCCC CM", "X XX XXX XL L LX LXX LXXX XC", "I II III IV V VI VII VIII IX"), "")
}

func (format numeral) inPortuguese(n int) string {
	switch format {
	case ordinal:
		return strconv.Itoa(n) + "º"
	case ordinalWord:
		return strings.Join(byPlace(n,
			"centésimo ducentésimo trecentésimo quadringentésimo quingentésimo sexcentésimo septingentésimo octingentésimo nongentésimo",
			"décimo vigésimo trigésimo quadragésimo quinquagésimo sexagésimo septuagésimo octogésimo nonagésimo",
			"primeiro segundo terceiro quarto quinto sexto sétimo oitavo nono"), " ")
	case countWord:
		if n == 100 {
			return "cem"
		}
		words := byPlace(n, "cento duzentos trezentos quatrocentos quinhentos seiscentos setecentos oitocentos novecentos",
			"dez vinte trinta quarenta cinquenta sessenta setenta oitenta noventa", "um dois três quatro cinco seis sete oito nove")
		if teen := n%100 - 10; teen > 0 && teen < 10 {
			words = append(words[:len(words)-2], nth("onze doze treze quatorze quinze dezesseis dezessete dezoito dezenove", teen))
		}
		return strings.Join(words, " e ")
	}
	return ""
}

// inEnglish has words up to 99.
func (format numeral) inEnglish(n int) string {
	small := "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
	if format == ordinalWord {
		small = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
	}
	switch {
	case format == ordinal && n%10 >= 1 && n%10 <= 3 && n/10%10 != 1:
		return strconv.Itoa(n) + nth("st nd rd", n%10)
	case format == ordinal:
		return strconv.Itoa(n) + "th"
	case format != ordinalWord && format != countWord, n > 99:
		return ""
	case n < 20:
		return nth(small, n)
	}
	tens := nth("ten twenty thirty forty fifty sixty seventy eighty ninety", n/10)
	switch {
	case n%10 > 0:
		return tens + "-" + nth(small, n%10)
	case format == ordinalWord:
		return strings.TrimSuffix(tens, "y") + "ieth"
	}
	return tens
}
