package query

import (
	"testing"
	"time"

	"wamcp/dates"
)

func TestAStepStartsAtTheStartOfItsUnit(t *testing.T) {
	zone, err := dates.Zone("America/Sao_Paulo")
	if err != nil {
		t.Fatal(err)
	}
	saturday := time.Date(2018, 11, 3, 15, 42, 7, 0, zone) // summer time skipped the next midnight
	for step, want := range map[Step]string{
		Hourly: "2018-11-03 16:00:00", Daily: "2018-11-04 01:00:00", Weekly: "2018-11-05 00:00:00", Monthly: "2018-12-01 00:00:00", Yearly: "2019-01-01 00:00:00",
	} {
		if got := step.start(saturday, 1).Format(time.DateTime); got != want {
			t.Errorf("the next %s starts at %s, want %s", step, got, want)
		}
	}
}
