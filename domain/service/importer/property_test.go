package importer_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"wamcp/domain"
)

// Cuts of one chat with many repeats, from either kind of phone and from WhatsApp, add up to that chat in any order.
func TestOverlappingSourcesAddUpToTheChat(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random, r := rand.New(rand.NewPCG(seed, 0)), linked(t)
			var minutes [][]domain.Incoming
			var want []string
			for minute := range 30 {
				var messages []domain.Incoming
				for i := range 1 + random.IntN(5) {
					sender, name := ana, "Ana Lima"
					if random.IntN(2) == 0 {
						sender, name = me, "me"
					}
					text := []string{"ok", "sim", fmt.Sprint("pedido ", len(want))}[random.IntN(3)]
					messages, want = append(messages, said(ana, sender, fmt.Sprintf("10:%02d:%02d", minute, 10*i+7), text)), append(want, name+": "+text)
				}
				minutes = append(minutes, messages)
			}
			cuts := [][2]int{{0, 12}, {5, 20}, {10, 30}, {18, 25}, {0, 30}}
			random.Shuffle(len(cuts), func(i, j int) { cuts[i], cuts[j] = cuts[j], cuts[i] })
			chat := r.add(android("09:00 Ana Lima: início", "09:00 Caio: início"), request{Into: "Ana Lima"}).ChatID
			for _, cut := range cuts {
				messages := slices.Concat(minutes[cut[0]:cut[1]]...)
				switch random.IntN(3) {
				case 0:
					r.history(messages...)
				case 1:
					r.add(android(linesOf(messages, len("10:00"))...), request{Into: "Ana Lima"})
				default:
					r.add(ios(linesOf(messages, len("10:00:00"))...), request{Into: "Ana Lima"})
				}
			}
			r.holds(chat, append([]string{"Ana Lima: início", "me: início"}, want...)...)
		})
	}
}

func linesOf(messages []domain.Incoming, clockLength int) (lines []string) {
	for _, m := range messages {
		lines = append(lines, m.Time.Format("15:04:05")[:clockLength]+map[bool]string{true: " Caio: ", false: " Ana Lima: "}[m.FromMe]+m.Text)
	}
	return lines
}
