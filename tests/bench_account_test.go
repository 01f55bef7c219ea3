package tests

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/whatsapp/sandbox"
)

const (
	benchChats, benchWords, benchDays = 1500, 40_000, 3 * 365
	// Chats are numbered from the busiest. Every fifth is a group.
	largestDirectChat, smallChat = 1, 1001
)

// generator invents three years of history in chats of very unequal size, with words of skewed frequency.
type generator struct {
	*rand.Rand
	size         int
	chats, words *rand.Zipf
	start        time.Time
}

func newGenerator(size int) *generator {
	random := rand.New(rand.NewPCG(1, 2))
	return &generator{
		Rand: random, size: size, start: time.Now().AddDate(0, 0, -benchDays),
		chats: rand.NewZipf(random, 1.05, 1, benchChats-1), words: rand.NewZipf(random, 1.1, 2, benchWords),
	}
}

func isBenchGroup(chat int) bool { return chat%5 == 0 }

// benchChat is a chat's phone number or group ID.
func benchChat(chat int) string {
	if isBenchGroup(chat) {
		return fmt.Sprintf("1203630000%08d@g.us", chat)
	}
	return fmt.Sprint(5511900100000 + chat)
}

// benchMember is the chat of one of a group's 40 members.
func benchMember(group, seat int) int { return (group+5*seat)%benchChats + 1 }

var syllables = strings.Fields("ção que ma re ni ão pa gá tu lo ve cê di bo sa fé")

// benchWord is the word of a rank, 0 being the commonest.
func benchWord(rank int) (word string) {
	for rank += len(syllables); rank > 0; rank /= len(syllables) {
		word += syllables[rank%len(syllables)]
	}
	return word
}

// realWords take the place of every seventh word, from the commonest down, so that a search has forms to find.
var realWords = strings.Fields(`de que o pagar valor paguei pago aluguel pagou fazer vc pagamento você qual fiz paga boleto fez vazamento pagando
	pgto aluguéis pague feito valores boletos faz pagaram vazamentos pagos vazando pagas pagamos faço vazou pagaria fazendo pagamentos pagava
	extrato faça pagarei fizeram pagará vaza pagasse faria paguem pagam fazem pagarem extratos fará fizemos vazar fazia pagaremos`)

func (g *generator) word() string {
	rank := int(g.words.Uint64())
	if rank%7 == 5 && rank/7 < len(realWords) {
		return realWords[rank/7]
	}
	return benchWord(rank)
}

// number is an amount or a phone number, in one of its spellings.
func (g *generator) number() string {
	n := g.IntN(200)
	return [...]string{
		fmt.Sprintf("R$ 1.%d,00", 200+n), fmt.Sprint(1200 + n), fmt.Sprintf("31.%d", 200+n),
		fmt.Sprintf("(31) 99876-%04d", n), fmt.Sprintf("3199876%04d", n),
	}[g.IntN(5)]
}

// message returns the nth oldest message.
func (g *generator) message(n int) sandbox.Message {
	words := make([]string, 2+g.IntN(14))
	for i := range words {
		words[i] = g.word()
	}
	if g.IntN(100) == 0 {
		words[0] = g.number()
	}
	if g.IntN(10) == 0 {
		words = append(words, "👍")
	}
	chat := int(g.chats.Uint64())
	m := sandbox.Message{
		ID: fmt.Sprintf("3A%018X", n), Chat: benchChat(chat), FromMe: g.IntN(3) == 0, Text: strings.Join(words, " "),
		Time: g.start.Add(benchDays * 24 * time.Hour / time.Duration(g.size) * time.Duration(n)),
	}
	if isBenchGroup(chat) {
		m.Sender, m.FromMe = benchChat(benchMember(chat, g.IntN(40))), g.IntN(20) == 0
		if g.IntN(100) == 0 {
			m.Mentions, m.Text = []string{sandbox.OwnerPhone}, "@"+sandbox.OwnerPhone+" "+m.Text
		}
	}
	if m.FromMe && n%8 == 0 {
		m.Text += "?"
	}
	if g.IntN(100) < 15 {
		m.Media = &sandbox.Media{Kind: sandbox.Image, Data: []byte(m.ID), StatedBytes: 120_000}
		if g.IntN(30) == 0 {
			m.Media.Kind, m.Media.Name = sandbox.Document, g.word()+g.word()+".pdf"
		}
	}
	return m
}

// seed puts the account on the sandbox's phone, which sends it newest part first.
func (g *generator) seed(w *world) {
	for chat := range benchChats {
		if !isBenchGroup(chat) {
			w.ok(w.server.Seed(sandbox.Line{Contact: &sandbox.Contact{Phone: benchChat(chat), Name: "Pessoa " + benchWord(chat)}}))
		}
	}
	for chat := 0; chat < benchChats; chat += 5 {
		group := &sandbox.Group{ID: benchChat(chat), Name: "Grupo " + benchWord(chat)}
		for seat := range 40 {
			group.Members = append(group.Members, benchChat(benchMember(chat, seat)))
		}
		w.ok(w.server.Seed(sandbox.Line{Group: group}))
	}
	for n := range g.size {
		w.ok(w.server.Seed(sandbox.Line{Message: g.message(n)}))
	}
}

// fill writes the account straight into the archive, for sizes that the sandbox cannot hold in memory.
func (g *generator) fill(w *world) {
	w.run("call", "status")
	a, err := archive.Open(w.Context(), w.inProfile("archive.db"))
	w.ok(err)
	defer a.Close()
	w.ok(a.Link(w.Context(), domain.AddressPair{Phone: domain.PhoneAddress(sandbox.OwnerPhone)}, "benchmark", time.Now()))
	var names domain.Batch
	for chat := range benchChats {
		if isBenchGroup(chat) {
			names.Chats = append(names.Chats, domain.ChatUpdate{Chat: domain.Address(benchChat(chat)), Name: new("Grupo " + benchWord(chat))})
		} else {
			names.Names = append(names.Names, domain.Name{Person: domain.PhoneAddress(benchChat(chat)), Source: domain.SavedName, Name: "Pessoa " + benchWord(chat)})
		}
	}
	w.ok(a.Apply(w.Context(), names, archive.WriteOptions{}))
	const chunk = 200_000
	for end := g.size; end > 0; end -= chunk {
		batch, seen := domain.Batch{History: &domain.History{}}, map[domain.Address]bool{}
		for n := max(0, end-chunk); n < end; n++ {
			m := incoming(g.message(n))
			if batch.Messages = append(batch.Messages, m); !seen[m.Chat] {
				seen[m.Chat], batch.History.Chats = true, append(batch.History.Chats, domain.HistoryChat{Chat: m.Chat, Oldest: m.Time})
			}
		}
		blob := domain.HistoryBlob{ID: fmt.Sprint(end), Kind: domain.HistoryFull}
		w.ok(a.Apply(w.Context(), domain.Batch{Blobs: []domain.HistoryBlob{blob}}, archive.WriteOptions{}))
		w.ok(a.ApplyHistory(w.Context(), archive.WriteOptions{}, slices.Values([]archive.Piece{{Blob: blob, Batch: batch}})))
	}
	w.ok(a.CaughtUp(w.Context(), time.Now()))
}

func incoming(m sandbox.Message) domain.Incoming {
	key := domain.Key{Chat: domain.PhoneAddress(m.Chat), Sender: domain.PhoneAddress(m.Chat), ID: m.ID}
	if m.Sender != "" {
		key.Chat, key.Sender = domain.Address(m.Chat), domain.PhoneAddress(m.Sender)
	}
	in := domain.Incoming{Key: key, FromMe: m.FromMe, ToMe: m.Mentions != nil, Type: domain.TextMessage, Time: m.Time, Text: m.Text}
	if m.Media != nil {
		in.Type, in.Details.Media = domain.ImageMessage, &domain.Media{Mime: "image/jpeg", Bytes: int64(m.Media.StatedBytes)}
		if m.Media.Kind == sandbox.Document {
			in.Type, in.Details.Media.Name = domain.DocumentMessage, m.Media.Name
		}
		in.File = &domain.File{SHA256: fmt.Appendf(nil, "%32s", m.ID), Ticket: make([]byte, 200)}
	}
	return in
}
