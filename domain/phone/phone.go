// Package phone reads phone numbers as people type them.
package phone

import (
	"slices"
	"strings"
	"unicode"

	"github.com/nyaruka/phonenumbers"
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

// Readings lists the E.164 numbers that text may mean, likeliest first: as dialled in
// country, then as an international number without its plus sign. A Brazilian mobile number
// is followed by its spelling with or without the ninth digit, since accounts exist under either.
func Readings(text, country string) []string {
	digits := Digits(text)
	if digits == "" {
		return nil
	}
	spellings := []string{digits, "+" + digits}
	if strings.Contains(text, "+") {
		spellings = spellings[1:]
	}
	var readings []string
	for _, spelling := range spellings {
		number, err := phonenumbers.Parse(spelling, country)
		if err != nil || phonenumbers.IsPossibleNumberWithReason(number) != phonenumbers.IS_POSSIBLE {
			continue
		}
		e164 := phonenumbers.Format(number, phonenumbers.E164)
		for _, reading := range []string{e164, otherSpelling(e164)} {
			if reading != "" && !slices.Contains(readings, reading) {
				readings = append(readings, reading)
			}
		}
	}
	return readings
}

// Own is the one E.164 number that a person means by their own, or "". Of two readings
// it takes the one that a numbering plan lists, and else the international one.
func Own(text, country string) string {
	readings := Readings(text, country)
	for _, reading := range readings {
		if number, err := phonenumbers.Parse(reading, ""); err == nil && phonenumbers.IsValidNumber(number) && Same(reading, readings[0]) {
			return readings[0]
		}
	}
	if international := "+" + Digits(text); slices.Contains(readings, international) {
		return international
	}
	return ""
}

// Same reports whether two E.164 numbers are one line, apart from Brazil's ninth digit.
func Same(a, b string) bool { return a == b || b != "" && otherSpelling(a) == b }

// otherSpelling adds or drops the ninth digit. Landlines, which start with 2 to 5, have none.
func otherSpelling(e164 string) string {
	const prefix = len("+55DD")
	if !strings.HasPrefix(e164, "+55") || len(e164) < prefix+8 {
		return ""
	}
	switch area, line := e164[:prefix], e164[prefix:]; {
	case len(line) == 8 && line[0] >= '6':
		return area + "9" + line
	case len(line) == 9 && line[0] == '9' && line[1] >= '6':
		return area + line[1:]
	}
	return ""
}

// Country is the ISO code of the country that an E.164 number belongs to, or "".
func Country(e164 string) string {
	number, err := phonenumbers.Parse(e164, "")
	if err != nil {
		return ""
	}
	return phonenumbers.GetRegionCodeForCountryCode(int(number.GetCountryCode()))
}

// IsCountry reports whether code is an upper-case ISO code with a numbering plan.
func IsCountry(code string) bool { return phonenumbers.GetCountryCodeForRegion(code) != 0 }
