package tests

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// The sizes of [busyShop].
const (
	shopCustomers, weekCustomers = 200, 48
	weekMessages, weekDirect     = 697, 283
	residents                    = 300
	weekendText                  = 7000 // bytes
)

// busyShop is an invented account: a week of a cake shop's orders, and the group of its owner's building.
type busyShop struct {
	lines []sandbox.Line
	// names has the name that results give each phone.
	names map[string]string
	// monday starts the week, which is over.
	monday time.Time
	// These count the group's messages of a Saturday and Sunday.
	weekend, terseWeekend int
	random                *rand.Rand
}

var (
	givenNames = strings.Fields(`Ana Bruno Carla Diego Elisa Fábio Gabriela Heitor Isabel João Larissa Marcos Natália Otávio Patrícia
		Rafael Sônia Thiago Vanessa Wagner Camila Lucas Juliana Pedro Fernanda`)
	familyNames = strings.Fields(`Lima Souza Oliveira Conceição Pereira Almeida Ribeiro Carvalho Nogueira Barbosa Teixeira Cardoso
		Moreira Azevedo Freitas Santos Costa Rocha Martins Gomes`)
	customerSays = []string{
		"Bom dia! Queria encomendar um bolo de cenoura para sábado", "Quanto fica o cento de brigadeiro?", "Pode ser de 2 kg, com morango",
		"Vocês entregam no Jardim Paulista?", "Vou buscar às 15h", "Já fiz o Pix", "Obrigada!", "Tem opção sem lactose? É para umas 20 pessoas",
	}
	ownerSays = []string{
		"Bom dia! Tem sim, fica R$ 120,00", "Anotado, fica pronto sexta de manhã", "Entregamos, a taxa é R$ 12,00", "Combinado, obrigada!",
	}
	residentSays = []string{
		"Bom dia, vizinhos!", "Alguém sabe se a água já voltou no bloco B?", "Aqui também está sem", "kkkk", "O portão da garagem travou de novo",
		"Concordo", "Tem um carro prata na minha vaga, a 42", "Obrigado por avisar!", "Quem tem indicação de eletricista?",
		"O barulho da festa foi até as 2h, assim não dá", "Já avisei a portaria",
	}
)

func newBusyShop() *busyShop {
	today := time.Now().In(zone)
	s := &busyShop{names: map[string]string{}, random: rand.New(rand.NewPCG(1, 2))}
	s.monday = time.Date(today.Year(), today.Month(), today.Day()-int(today.Weekday())-13, 0, 0, 0, 0, zone)
	s.addPeople()
	s.addOrders()
	s.addGroupWeek()
	return s
}

func (s *busyShop) pick(from []string) string { return from[s.random.IntN(len(from))] }

func (s *busyShop) resident() string {
	return numberedPhone(shopCustomers + s.random.IntN(residents-1))
}

// during is a time between 8 and 20 o'clock on one of some days of the week.
func (s *busyShop) during(firstDay, days int) time.Time {
	return s.monday.AddDate(0, 0, firstDay+s.random.IntN(days)).Add(8*time.Hour + time.Duration(s.random.IntN(12*3600))*time.Second)
}

func (s *busyShop) add(m sandbox.Message) { s.lines = append(s.lines, sandbox.Line{Message: m}) }

// addPeople saves two customers in three, and one resident in three. The others go by names of their own.
func (s *busyShop) addPeople() {
	group := &sandbox.Group{ID: sandbox.CondoID, Name: sandbox.CondoName, Members: []string{sandbox.OwnerPhone}}
	for i, n := range s.random.Perm(len(givenNames) * len(familyNames))[:shopCustomers+residents-1] {
		contact := &sandbox.Contact{Phone: numberedPhone(i), PushName: givenNames[n%len(givenNames)] + " " + familyNames[n/len(givenNames)]}
		s.names[contact.Phone] = "~" + contact.PushName
		if isCustomer := i < shopCustomers; isCustomer == (i%3 != 0) {
			contact.Name, s.names[contact.Phone] = contact.PushName, contact.PushName
		}
		if i >= shopCustomers {
			group.Members = append(group.Members, contact.Phone)
		}
		s.lines = append(s.lines, sandbox.Line{Contact: contact})
	}
	s.lines = append(s.lines, sandbox.Line{Group: group})
}

func (s *busyShop) addOrders() {
	for i := range shopCustomers {
		s.add(sandbox.Message{Chat: numberedPhone(i), Text: s.pick(customerSays), Time: s.during(-60, 50)})
	}
	for i := range weekCustomers {
		at := s.during(0, 7)
		for n := i; n < weekDirect; n += weekCustomers {
			at = at.Add(time.Duration(1+s.random.IntN(30)) * time.Minute)
			m := sandbox.Message{Chat: numberedPhone(i), Text: s.pick(customerSays), Time: at}
			if m.FromMe = n/weekCustomers%2 == 1; m.FromMe {
				m.Text = s.pick(ownerSays)
			}
			s.add(m)
		}
	}
}

// addGroupWeek has plain texts on working days. A weekend's 7 kB of text can come to 62 kB of rows by having
// many reactions or many messages, so there is one of each: the week's own, and that of two weeks before.
func (s *busyShop) addGroupWeek() {
	s.weekend = s.addWeekend(5, residentSays, 30)
	for range weekMessages - weekDirect - s.weekend {
		s.add(sandbox.Message{Chat: sandbox.CondoID, Sender: s.resident(), Text: s.pick(residentSays), Time: s.during(0, 5)})
	}
	s.add(sandbox.Message{Chat: sandbox.CondoID, Sender: s.resident(), Text: s.pick(residentSays), Time: s.during(-10, 1)})
	s.terseWeekend = s.addWeekend(-9, append([]string{"Sim", "Aqui tb"}, residentSays...), 10)
}

// addWeekend returns how many messages it took. One in twenty is a reply, and one in twenty has reactions.
func (s *busyShop) addWeekend(saturday int, sayings []string, maxReactions int) int {
	var times []time.Time
	var said []string
	for size := 0; size < weekendText; size += len(said[len(said)-1]) {
		times, said = append(times, s.during(saturday, 2)), append(said, s.pick(sayings))
	}
	slices.SortFunc(times, time.Time.Compare)
	idOf := func(i int) string { return fmt.Sprintf("DAY%dN%d", 100+saturday, i) }
	for i, at := range times {
		m := sandbox.Message{ID: idOf(i), Chat: sandbox.CondoID, Sender: s.resident(), Text: said[i], Time: at}
		if i%20 == 19 {
			m.ReplyTo = idOf(i - 3)
		}
		s.add(m)
		if i%20 != 9 {
			continue
		}
		for range 1 + s.random.IntN(maxReactions) {
			s.add(sandbox.Message{Chat: sandbox.CondoID, Sender: s.resident(), React: m.ID, Text: "👍", Time: at.Add(time.Minute)})
		}
	}
	return len(said)
}

// addPoll adds a poll from before the week in which the first residents voted, and returns the names of the others.
func (s *busyShop) addPoll(question string, voters int) (notVoted []string) {
	at := s.monday.AddDate(0, 0, -2).Add(time.Duration(voters) * time.Minute)
	for i := range 7 {
		m := sandbox.Message{Chat: sandbox.CondoID, Sender: s.resident(), Text: s.pick(residentSays), Time: at.Add(time.Duration(i) * time.Second)}
		if i == 3 {
			m.ID, m.Text, m.Raw = fmt.Sprint("POLL", voters), "", pollOf(question, "Sim")
		}
		s.add(m)
	}
	notVoted = []string{sandbox.OwnerName}
	for i := range residents - 1 {
		if phone := numberedPhone(shopCustomers + i); i < voters {
			s.add(sandbox.Message{Chat: sandbox.CondoID, Sender: phone, Vote: fmt.Sprint("POLL", voters), Text: s.pick([]string{"Sim", "Não"}), Time: at.Add(time.Hour)})
		} else {
			notVoted = append(notVoted, s.names[phone])
		}
	}
	return notVoted
}

// days is a period of the week, whose Monday is day 0.
func (s *busyShop) days(first, last int) string {
	return s.monday.AddDate(0, 0, first).Format(time.DateOnly) + ".." + s.monday.AddDate(0, 0, last).Format(time.DateOnly)
}

// plainUntil counts the messages of the week before a working day.
func (s *busyShop) plainUntil(day int) (n int) {
	for _, line := range s.lines {
		if !line.Time.Before(s.monday) && line.Time.Before(s.monday.AddDate(0, 0, day)) {
			n++
		}
	}
	return n
}
