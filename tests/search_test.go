package tests

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"wamcp/domain/whatsapp/sandbox"
)

// queryReading is what a result says of how its query was read.
type queryReading struct {
	Match     string
	Forms     []string
	Corrected []struct {
		Typed  string
		ReadAs []string `json:"read_as"`
	}
	Text string
}

func TestSearchInPortuguese(t *testing.T) {
	w, c := withCast(t)
	var said []sandbox.Message
	for _, text := range []string{
		"Os aluguéis vencem dia 5", "O valor do aluguel é R$ 1.250,00", "Paguei as procurações", "Saiu por 12,50 e o carro por 31.250",
		"CPF do titular 123.456.789-09", "CNPJ 12.ABC.345/01DE-35", "Processo 0001234-56.2024.8.26.0100", "Liga no (31) 99876-5432",
		"Vazamentos no apto302", "vc pegou os exames?", "Rua das Flores", "Av. Brasil", "Bolo de brigadeiro", "Bolo de fubá",
		"พรุ่งนี้ประชุมเรื่องสัญญา", "Segue o pgto da NF",
	} {
		said = append(said, sandbox.Message{Chat: bia, Text: text})
	}
	statement := sandbox.Media{Kind: sandbox.Document, Name: "ExtratoBB112026.pdf", Data: []byte("%PDF")}
	c.converse(time.Now().Add(-time.Hour), append(said, sandbox.Message{Chat: caio, Text: "Taí", Media: &statement})...)
	hits := func(found result) string { return strings.Join(texts(found.Messages), " | ") }

	for query, want := range map[string]string{
		"aluguel": "O valor do aluguel é R$ 1.250,00 | Os aluguéis vencem dia 5", `"aluguéis"`: "Os aluguéis vencem dia 5",
		"qual o valor do aluguel?": "O valor do aluguel é R$ 1.250,00", "1250": "O valor do aluguel é R$ 1.250,00", "1250,00": "O valor do aluguel é R$ 1.250,00",
		"pagar procuração": "Paguei as procurações", "12345678909": "CPF do titular 123.456.789-09", "12ABC34501DE35": "CNPJ 12.ABC.345/01DE-35",
		"00012345620248260100": "Processo 0001234-56.2024.8.26.0100", "31998765432": "Liga no (31) 99876-5432", "+55 31 9876-5432": "Liga no (31) 99876-5432",
		"302": "Vazamentos no apto302", "vazamento apartamento 302": "Vazamentos no apto302", "você exame": "vc pegou os exames?",
		"rua OR av": "Av. Brasil | Rua das Flores", "bolo -brigadeiro": "Bolo de fubá", "สัญญา": "พรุ่งนี้ประชุมเรื่องสัญญา",
		"pagamento da nota fiscal": "Segue o pgto da NF", "extratos": "Taí",
	} {
		found := c.call("find", `{"query": %s}`, query)
		w.equal(query, as[queryReading](w, found.raw).Match+": "+hits(found), "all: "+want)
	}

	for tool, scope := range map[string]string{"find": `"scope": "messages"`, "get_messages": request(`"selector": %s`, "+"+bia)} {
		ask := func(fields string) (result, queryReading) {
			found := c.call(tool, `{`+scope+`, `+fields+`}`)
			return found, as[queryReading](w, found.raw)
		}
		_, read := ask(`"query": "aluguel"`)
		w.equal("the other forms", fmt.Sprint(read.Forms), "[aluguéis]")
		_, read = ask(`"query": "aluguel", "limit": 1`)
		w.equal("the forms of a page that has none", len(read.Forms), 0)

		found, read := ask(`"query": "vasamentos"`)
		w.equal("a typo", fmt.Sprint(hits(found), read.Corrected), "Vazamentos no apto302[{vasamentos [vazamentos]}]")
		corrected := c.readAll(tool, `{`+scope+`, "query": "alugeul", "limit": 1, "cursor": %s}`)
		w.equal("the pages of a typo", len(corrected), 2)
		found, _ = ask(`"query": "12345678900"`)
		w.equal("a wrong digit", hits(found), "")
		w.contains("no hits", found.Hint, "synonyms")

		const question = `"query": "quando vence o aluguel da loja?"`
		found, read = ask(question)
		w.equal("ranked", read.Match+": "+hits(found), "some: Os aluguéis vencem dia 5 | O valor do aluguel é R$ 1.250,00")
		w.contains("what the ranked hits lack", found.Hint, "None of them has: loja.")
		found, _ = ask(question + `, "order": "newest"`)
		w.equal("ranked, by time", hits(found), "O valor do aluguel é R$ 1.250,00 | Os aluguéis vencem dia 5")
		found, _ = ask(question + `, "order": "newest", "limit": 1`)
		w.equal("the best alone, and no cursor", hits(found)+found.NextCursor, "Os aluguéis vencem dia 5")
		w.contains("a ranking that is cut", found.Hint, "Only the best")
		_, read = ask(question + `, "format": "lines"`)
		w.contains("ranked lines", read.Text, "Best match first")

		found, _ = ask(`"query": "\"bolo de fubá"`)
		w.equal("an open quote", hits(found), "Bolo de fubá")
		w.contains("an open quote", found.Hint, "no pair")
		found, _ = ask(`"query": "?"`)
		w.equal("punctuation", hits(found), "vc pegou os exames?")
		w.contains("punctuation", found.Hint, "no word or number")
		for _, query := range []string{"OR", "-bolo", "bolo OR -fubá"} {
			c.refuses("invalid_request", tool, `{`+scope+`, "query": %s}`, query)
		}
	}

	for query, want := range map[string]int{"extratos": 1, "estrato": 2} { // here a typo is not corrected
		w.equal("chats without "+query, len(c.call("find", `{"query": %s, "without": true, "kind": "direct"}`, query).Chats), want)
	}

	for _, query := range []string{"exame", "1250", "rua OR av", "vasamentos", "bolo loja"} {
		c.refuses("not_found", "send_message", `{"kind": "purge_local", "query": %s}`, query)
	}
	c.perform(`{"kind": "purge_local", "query": "bolo -brigadeiro"}`)
	w.equal("what a removal leaves", hits(c.call("find", `{"query": "bolo"}`)), "Bolo de fubá")
}
