package pdf_test

import (
	"strings"
	"time"

	"wamcp/domain"
)

// All people, numbers and messages in these tests are invented.

var brasilia = time.FixedZone("-03", -3*60*60)

func march(day, hour, minute int) time.Time {
	return time.Date(2026, time.March, day, hour, minute, 0, 0, brasilia)
}

func sampleHead() domain.Heading {
	person := func(id domain.PersonID, name, phone string, source domain.NameSource) domain.Person {
		return domain.Person{ID: id, Name: name, Phone: phone, NameSource: source, IsMe: id == "p_me"}
	}
	return domain.Heading{
		Chat:       domain.Chat{ID: "c_1", Name: "Condomínio Ipê Amarelo 🏡", Kind: domain.GroupChat},
		Period:     domain.Period{From: march(1, 0, 0), To: march(32, 0, 0)},
		Timezone:   "America/Sao_Paulo",
		CapturedAt: march(33, 9, 30),
		Coverage: domain.Coverage{
			StopReason: domain.PhoneNoResponse, From: march(2, 8, 0), To: march(32, 0, 0), SyncedAt: march(33, 9, 29),
			Gaps: []domain.Gap{
				{To: march(2, 8, 0), Cause: domain.GapNotFetched},
				{From: march(9, 14, 0).Add(7 * time.Second), To: march(9, 14, 0).Add(8 * time.Second), Cause: domain.GapUndecrypted},
			},
			Imports: []domain.ImportedSpan{{From: march(2, 8, 0), To: march(2, 18, 0), SHA256: strings.Repeat("0123abcd", 8), Timezone: "America/Manaus"}},
		},
		Participants: []domain.Participant{
			{Person: person("p_me", "Helena Prado", "+5511900000000", domain.ChosenName), Admin: true},
			{Person: person("p_ana", "Ana Lima", "+5511900000001", domain.SavedName), Admin: true},
			{Person: person("p_joao", "João 🇧🇷", "+5511900000002", domain.ChosenName)},
			{Person: person("p_leila", "ليلى", "", domain.ChosenName), Former: true},
		},
	}
}

// sampleMessages holds every kind of content.
func sampleMessages() []domain.Message {
	const ana, joao, me, leila = "p_ana", "p_joao", "p_me", "p_leila"
	messages := []domain.Message{
		{SenderID: ana, Type: domain.SystemMessage, Text: "Adicionado(a) ao grupo: João 🇧🇷"},
		{SenderID: ana, ID: "m_1", Imported: true, Text: "Bom dia! A *assembleia* será _quinta-feira_, ~às 19h~ às 20h. Senha do portão: ```4471#```"},
		{SenderID: me, ReplyTo: "m_1", Quote: &domain.Quote{Sender: "Ana Lima", Text: "Bom dia! A *assembleia* será _quinta-feira_"}, Text: "Confirmo presença 👍🏽",
			Reactions: []domain.Reaction{{Emoji: "❤️", Sender: "Ana Lima"}, {Emoji: "🙏", Sender: "João 🇧🇷"}, {Emoji: "❤️", Sender: "ليلى"}}},
		{SenderID: joao, Edited: true, Quote: &domain.Quote{Sender: "Helena Prado", Text: "Eu pago o conserto", Unverified: true}, Text: "Ficou combinado assim, não?"},
		{SenderID: joao, Type: domain.ImageMessage, Text: "Infiltração na garagem", Details: domain.Details{Forwarded: true, Media: &domain.Media{Bytes: 249_000}}},
		{SenderID: me, Type: domain.DocumentMessage, Details: domain.Details{Media: &domain.Media{Name: "orçamento (final).pdf", Bytes: 1_250_000}}},
		{SenderID: ana, Type: domain.AudioMessage, Details: domain.Details{Media: &domain.Media{Voice: true, Seconds: 83}}},
		{SenderID: joao, Deleted: true},
		{SenderID: joao, Missing: true},
		{SenderID: ana, Type: domain.PollMessage, Text: "Qual cor para a fachada?", Details: domain.Details{Poll: &domain.Poll{Options: []domain.PollOption{
			{Name: "Areia", Votes: 2, Voters: []domain.Voter{{Name: "Ana Lima"}, {Name: "Helena Prado"}}},
			{Name: "Azul 💙", Votes: 1, Voters: []domain.Voter{{Name: "João 🇧🇷"}}}, {Name: "Cinza"},
		}}}},
		{SenderID: me, Type: domain.PaymentMessage, Details: domain.Details{Payment: &domain.Payment{Method: "pix", Key: "contas@example.com", Amount: "150.00", Currency: "BRL"}}},
		{SenderID: ana, Type: domain.LocationMessage, Details: domain.Details{Location: &domain.Location{Latitude: -23.5, Longitude: -46.6, Name: "Salão de festas"}}},
		{SenderID: leila, Text: "مرحبا بالعالم، الاجتماع الساعة 10 في Zoom غدا 😀\nשלום עולם"},
		{SenderID: me, Text: "Ela disse: الساعة 10 غدا (amanhã). Привет, Γειά σου, Việt Nam, 你好世界, नमस्ते, 𝓯𝓪𝓷𝓬𝔂"},
		{SenderID: joao, Text: "👨‍👩‍👧‍👦 👩🏽‍💻 🏳️‍🌈 👍🏻👍🏿 🇧🇷🇵🇹 1️⃣ #️⃣ *️⃣ ©️ © ™ ✔ ★ → 🫠"},
		{SenderID: me, Text: "Veja https://example.com/_atas_/" + strings.Repeat("caminho0123456789", 6) + "?q=(a) e {nb} \\ CPF ***.456.789-**"},
		{SenderID: ana, Text: strings.Repeat("O síndico apresentou as contas do exercício, que foram aprovadas sem ressalvas pelos presentes. ", 40)},
		{SenderID: me, Text: "Ok"},
	}
	names := map[domain.PersonID]string{}
	for _, p := range sampleHead().Participants {
		names[p.ID] = p.Name
	}
	for i := range messages {
		m := &messages[i]
		m.Sender, m.FromMe, m.Time = names[m.SenderID], m.SenderID == me, march(2+i*i/64*7, 8, 7*i)
		if m.Type == "" {
			m.Type = domain.TextMessage
		}
	}
	return messages
}
