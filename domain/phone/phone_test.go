package phone_test

import (
	"slices"
	"strings"
	"testing"

	"wamcp/domain/phone"
)

func TestReadings(t *testing.T) {
	for text, want := range map[string]string{
		"(31) 98888-0005":         "+5531988880005 +553188880005",
		"31988880005":             "+5531988880005 +553188880005",
		"0 31 98888 0005":         "+5531988880005 +553188880005",
		"+55 31 8888-0005":        "+553188880005 +5531988880005",
		"553188880005":            "+553188880005 +5531988880005",
		"+55 11 3333-0005":        "+551133330005", // a landline has one spelling
		"+55 11 93333-0005":       "+5511933330005",
		"(31) 88888-0005":         "+5531888880005", // a slip stays in Brazil
		"+1 555 010 0001":         "+15550100001",
		"15550100001":             "+15550100001",
		"351912000000":            "+351912000000",
		"+52 55 1234 0001":        "+525512340001 +5215512340001",
		"+52 1 55 1234 0001":      "+5215512340001 +525512340001",
		"5215512340001":           "+5215512340001 +525512340001",
		"+52 044 55 1234 0001":    "+5215512340001 +525512340001",
		"00 21 52 1 55 1234 0001": "+5215512340001 +525512340001",
		"+54 11 2345-0002":        "+541123450002 +5491123450002",
		"+54 9 11 2345-0002":      "+5491123450002 +541123450002",
		"+54 011 15 2345-0002":    "+5491123450002 +541123450002",
		"+54 9 351 15 234-0002":   "+5493512340002 +543512340002",
		"+54 9 011 2345-0002":     "+5491123450002 +541123450002",
		"+54 800 123 0002":        "+548001230002", // no mobile is free to call
		"98888-0005":              "",
		"Ana 98888-0005":          "",
		"1234":                    "",
	} {
		if got := strings.Join(phone.Readings(text, "BR"), " "); got != want {
			t.Errorf("%q reads as %q, want %q", text, got, want)
		}
	}
}

func TestNumbersAsDialledInMexicoAndArgentina(t *testing.T) {
	const lupe, facu = "+5215512340001", "+5491123450002"
	for _, c := range []struct{ text, country, want string }{
		{"55 1234 0001", "MX", lupe}, {"044 55 1234 0001", "MX", lupe}, {"045 55 1234 0001", "MX", lupe}, {"01 55 1234 0001", "MX", lupe},
		{"011 15 2345-0002", "AR", facu}, {"11 2345-0002", "AR", facu}, {"(011) 2345-0002", "AR", facu},
	} {
		if got := phone.Readings(c.text, c.country); !slices.Contains(got, c.want) || !phone.Same(got[0], got[1]) {
			t.Errorf("%q in %s reads as %q", c.text, c.country, got)
		}
	}
	for text, want := range map[string]bool{"044 55 1234 0001": true, "011 15 2345-0002": true, "(11) 2345-0002": false} { // the last is in São Paulo
		if got := phone.ReadingsAbroad(text, "BR"); (slices.Contains(got, lupe) || slices.Contains(got, facu)) != want {
			t.Errorf("%q from Brazil reads as %q", text, got)
		}
	}
}
