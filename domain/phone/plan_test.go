package phone

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/nyaruka/phonenumbers"
)

var update = flag.Bool("update", false, "write plans.tsv again")

const plansHeading = `# Numbering plans from Google's libphonenumber (Apache-2.0), by way of github.com/nyaruka/phonenumbers.
# Made by: go test ./domain/phone -update
# country, code, lengths, local lengths, exit prefix, trunk prefix, trunk rule, general form, assigned ranges
`

func TestPlansAreCurrent(t *testing.T) {
	collection, err := phonenumbers.MetadataCollection()
	if err != nil {
		t.Fatal(err)
	}
	var main, others []string
	for _, m := range collection.GetMetadata() {
		if phonenumbers.GetRegionCodeForCountryCode(int(m.GetCountryCode())) == m.GetId() {
			main = append(main, planLine(m))
		} else {
			others = append(others, planLine(m))
		}
	}
	want := plansHeading + strings.Join(append(main, others...), "")
	if *update {
		if err := os.WriteFile("plans.tsv", []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if plansFile != want {
		t.Error("plans.tsv is out of date: run go test ./domain/phone -update")
	}
}

func planLine(m *phonenumbers.PhoneMetadata) string {
	var assigned []string
	for _, kind := range []*phonenumbers.PhoneNumberDesc{
		m.FixedLine, m.Mobile, m.TollFree, m.PremiumRate, m.SharedCost, m.PersonalNumber, m.Voip, m.Pager, m.Uan, m.Voicemail,
	} {
		if expr := kind.GetNationalNumberPattern(); expr != "" && expr != "NA" && !slices.Contains(assigned, expr) {
			assigned = append(assigned, expr)
		}
	}
	list := func(lengths []int32) string { return strings.Trim(fmt.Sprint(lengths), "[]") }
	general := m.GetGeneralDesc()
	return strings.Join([]string{
		m.GetId(), fmt.Sprint(m.GetCountryCode()), list(general.GetPossibleLength()), list(general.GetPossibleLengthLocalOnly()),
		m.GetInternationalPrefix(), m.GetNationalPrefixForParsing(),
		regexp.MustCompile(`\$(\d)`).ReplaceAllString(m.GetNationalPrefixTransformRule(), "$${$1}"),
		general.GetNationalNumberPattern(), strings.Join(assigned, "|"),
	}, "\t") + "\n"
}

// The library is the reference for every country's numbers, typed in each usual way and with slips.
func TestPlansReadNumbersAsLibphonenumberDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	countries := slices.Sorted(maps.Keys(phonenumbers.GetSupportedRegions()))
	for _, country := range countries {
		for _, kind := range []phonenumbers.PhoneNumberType{phonenumbers.MOBILE, phonenumbers.FIXED_LINE} {
			example := phonenumbers.GetExampleNumberForType(country, kind)
			if example == nil {
				continue
			}
			world := phonenumbers.Format(example, phonenumbers.E164)[1:]
			national := phonenumbers.NormalizeDigitsOnly(phonenumbers.Format(example, phonenumbers.NATIONAL))
			bare := phonenumbers.GetNationalSignificantNumber(example)
			withTrunk := fmt.Sprint(example.GetCountryCode(), national)
			for _, digits := range []string{world, national, bare, withTrunk, "00" + world, "0021" + world, "021" + bare} {
				at := random.IntN(len(digits))
				slip := digits[:at] + fmt.Sprint(random.IntN(100)) + digits[at+1:]
				for _, typed := range []string{digits, slip, digits[:at] + digits[at+1:]} {
					compare(t, "+"+typed, "", international(typed))
					for _, from := range []string{country, "BR", countries[random.IntN(len(countries))]} {
						compare(t, typed, from, planIn(from).dialled(typed))
					}
				}
			}
		}
	}
}

func compare(t *testing.T, typed, country, got string) {
	if Digits(typed) == "" {
		return
	}
	want := ""
	number, err := phonenumbers.Parse(typed, country)
	if err == nil && phonenumbers.IsPossibleNumberWithReason(number) == phonenumbers.IS_POSSIBLE {
		want = phonenumbers.Format(number, phonenumbers.E164)
	}
	switch {
	case got != want:
		t.Errorf("%s in %q reads as %q, want %q", typed, country, got, want)
	case got != "" && isAssigned(got) != phonenumbers.IsValidNumber(number):
		t.Errorf("%s is assigned: %t, want the opposite", got, isAssigned(got))
	}
}
