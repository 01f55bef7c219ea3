package phone_test

import (
	"strings"
	"testing"

	"wamcp/domain/phone"
)

func TestReadings(t *testing.T) {
	for text, want := range map[string]string{
		"(31) 98888-0005":   "+5531988880005 +553188880005",
		"31988880005":       "+5531988880005 +553188880005",
		"0 31 98888 0005":   "+5531988880005 +553188880005",
		"+55 31 8888-0005":  "+553188880005 +5531988880005",
		"553188880005":      "+553188880005 +5531988880005",
		"+55 11 3333-0005":  "+551133330005", // a landline has one spelling
		"+55 11 93333-0005": "+5511933330005",
		"(31) 88888-0005":   "+5531888880005", // a slip stays in Brazil
		"+1 555 010 0001":   "+15550100001",
		"15550100001":       "+15550100001",
		"351912000000":      "+351912000000",
		"98888-0005":        "",
		"Ana 98888-0005":    "",
		"1234":              "",
	} {
		if got := strings.Join(phone.Readings(text, "BR"), " "); got != want {
			t.Errorf("%q reads as %q, want %q", text, got, want)
		}
	}
}
