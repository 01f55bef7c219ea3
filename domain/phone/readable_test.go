package phone_test

import (
	"slices"
	"testing"

	"wamcp/domain/phone"
)

func TestReadable(t *testing.T) {
	for number, want := range map[string]string{
		"+5511900000001": "+55 11 90000-0001",
		"+551130000001":  "+55 11 3000-0001",
		"+351910000001":  "+351910000001",
		"+55119000":      "+55119000",
		"+55 Ana e Rui":  "+55 Ana e Rui",
		"":               "",
	} {
		got := phone.Readable(number)
		if got != want {
			t.Errorf("Readable(%q) = %q, want %q", number, got, want)
		}
		if got != number && !slices.Contains(phone.Readings(got, "BR"), number) {
			t.Errorf("%q is not read back as %q", got, number)
		}
	}
}
