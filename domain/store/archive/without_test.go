package archive_test

import (
	"fmt"
	"slices"
	"testing"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// The group's hits are more than a page reads, so each other chat is looked up, and those are more than a page looks up.
func TestWithoutLooksPastTheHitsThatItReads(t *testing.T) {
	f := open(t)
	var messages []domain.Incoming
	var want []string
	for n := range 250 {
		number := fmt.Sprint(5511900300000 + n)
		chat := domain.PhoneAddress(number)
		switch n % 50 {
		case 0:
			messages, want = append(messages, says(chat, chat, n, "oi "+number)), append(want, "+"+number+" false")
		case 1:
			messages, want = append(messages, says(chat, me, n, "extrato? "+number)), append(want, "+"+number+" true")
		default:
			messages = append(messages, says(chat, chat, n, "extrato "+number))
		}
	}
	for n := range 20_000 {
		messages = append(messages, says(group, ana, 1000+n, fmt.Sprint("extrato ", n)))
	}
	f.apply(past(messages...))

	var got []string
	pages := 0
	for filter := (archive.Filter{Query: "extrato", Limit: 100}); pages == 0 || filter.After.Key != 0; pages++ {
		f.read(func(r *archive.Reader) error {
			page, err := r.Without(filter)
			for _, row := range page.Rows {
				got = append(got, fmt.Sprint(row.Item.Chat.Phone, " ", row.Item.OnlyMine))
			}
			filter.After = page.Resume
			return err
		})
	}
	if slices.Sort(got); !slices.Equal(got, want) || pages != 2 {
		t.Errorf("in %d pages got %q, want %q", pages, got, want)
	}
}
