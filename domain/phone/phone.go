// Package phone reads phone numbers as people type them.
package phone

import (
	"slices"
	"strings"
	"unicode"
)

// Digits returns the digits of text if it is written like a phone number, or "".
func Digits(text string) string {
	var digits []byte
	for _, r := range text {
		switch {
		case r >= '0' && r <= '9':
			digits = append(digits, byte(r))
		case !strings.ContainsRune("+().", r) && !unicode.In(r, unicode.White_Space, unicode.Pd, unicode.Cf):
			return ""
		}
	}
	if len(digits) < 7 || len(digits) > 20 {
		return ""
	}
	return string(digits)
}

// Readings lists the E.164 numbers that text may mean: the one typed and, for a Brazilian mobile
// number, its spelling with or without the ninth digit, since accounts exist under either.
// Text without a plus sign is read as dialled in country.
func Readings(text, country string) []string {
	digits := Digits(text)
	if digits == "" {
		return nil
	}
	if strings.Contains(text, "+") {
		return spellings(international(digits))
	}
	// An international number that lost its plus sign is understood only if it cannot be a
	// local one: (31) 98888-0005 must never lead to the Netherlands.
	const shortestInternational = 11
	var local []string
	if p := planIn(country); p != nil {
		local = spellings(p.dialled(digits))
	}
	if slices.ContainsFunc(local, isAssigned) || len(digits) < shortestInternational || strings.HasPrefix(strings.TrimSpace(text), "(") {
		return local
	}
	if foreign := spellings(international(digits)); len(foreign) > 0 {
		return foreign
	}
	return local
}

func spellings(e164 string) []string {
	if strings.HasPrefix(e164, "+55") && len(e164) < len("+55DD12345678") {
		return nil // no area code
	}
	return slices.DeleteFunc([]string{e164, otherSpelling(e164)}, func(s string) bool { return s == "" })
}

// LocalSpellings lists what a Brazilian number typed without its area code may be stored as.
func LocalSpellings(text string) []string {
	const anyArea = "+5511"
	digits := Digits(text)
	if len(digits) != 8 && len(digits) != 9 {
		return nil
	}
	if other := otherSpelling(anyArea + digits); other != "" {
		return []string{digits, other[len(anyArea):]}
	}
	return []string{digits}
}

// Same reports whether two E.164 numbers are one line, apart from Brazil's ninth digit.
func Same(a, b string) bool { return a == b || b != "" && otherSpelling(a) == b }

// otherSpelling adds or drops the ninth digit. Landlines, which start with 2 to 5, have none.
func otherSpelling(e164 string) string {
	const prefix = len("+55DD")
	if !strings.HasPrefix(e164, "+55") || len(e164) < prefix+8 {
		return ""
	}
	area, line := e164[:prefix], e164[prefix:]
	switch {
	case len(line) == 8 && line[0] >= '6':
		return area + "9" + line
	case len(line) == 9 && line[0] == '9' && line[1] >= '6':
		return area + line[1:]
	}
	return ""
}

// Country is the ISO code of the country that an E.164 number belongs to, or "".
func Country(e164 string) string {
	if p := planOf(strings.TrimPrefix(e164, "+")); p != nil && strings.HasPrefix(e164, "+") {
		return p.country
	}
	return ""
}

// IsCountry reports whether code is an upper-case ISO code with a numbering plan.
func IsCountry(code string) bool { return planIn(code) != nil }
