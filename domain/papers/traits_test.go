package papers_test

import (
	"slices"
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/domain/papers"
)

func traitsOf(c papers.Content) string {
	var had []string
	for _, trait := range domain.Traits {
		if papers.Has(c, []domain.Trait{trait}) {
			had = append(had, string(trait))
		}
	}
	return strings.Join(had, " ")
}

// The numbers and places are invented.
func TestTraitsOfTexts(t *testing.T) {
	for want, texts := range map[string][]string{
		"address": {
			"Rua das Flores, 120", "entrega na av. Brasil 1500 apto 3", "R. 25 de Março nº 30", "Estrada do Sol, s/n", "Rodovia BR-116 km 30",
			"CEP 01310100", "é 01310-100", "SQN 308 bloco B", "https://maps.app.goo.gl/abc", "Praça da Sé, 1 - Centro", "Av.Paulista, 1000",
		},
		"phone": {
			"(11) 98765-4321", "11 3456-7890", "+55 11 98765-4321", "+351 912 345 678", "98765-4321", "3456-7890", "11987654321", "5511987654321",
			"0800 123 4567", "me liga 11987654374", "tel 1134567890", "11 9 8765 4321", "o número dela é 987654321",
		},
		"email":  {"escreva para Ana.Lima+loja@example.com.br."},
		"amount": {"R$50", "deu 1.250,00", "são 80 reais", "cinquenta reais", "2 mil reais", "US$ 10"},
		"cpf":    {"123.456.789-09", "12345678909", "CPF 11987654374", "cpf:123456789-09", "119.876.543-74"},
		"cnpj":   {"11.222.333/0001-81", "11222333000181", "7K.Z4M.2QX/0001-77", "CNPJ 7kz4m2qx000177", "distribuidora 11222333000181"},
		"nfe":    {key, inBlocks(key, 4, " ")},
		"": {
			"tô na rua, chego em 10 min", "estou na rua e volto às 10", "fiquei na rua uns 20 minutos", "moro nessa rua tem 5 anos", "safra 2025-2026", "14/03/2026 10:30",
			"123.456.789-00", "111.111.111-11", "11.222.333/0001-80", "7K.Z4M.2QX/0001-78", "0001234-56.2024.8.26.0100", "pesa 1,50 kg", "juros de 2,50%",
			"pedido 1134567890", "@ana bom dia", "AA123456789BR", "fatos reais", "cartão 4111 9111 1111 1111",
		},
		"amount boleto":          {line, bill},
		"amount pix":             {pixCode},
		"pix pix_receipt":        {id},
		"phone amount cpf":       {"R$ 10,00 no 123.456.789-09 ou (11) 98765-4321"},
		"amount pix pix_receipt": {strings.Replace(appReceipt, "0800 000 0000", "", 1)},
	} {
		for _, text := range texts {
			if got := []string{traitsOf(papers.Content{Text: text}), traitsOf(papers.Content{Transcript: "Olá\n" + text + "\n"})}; !slices.Equal(got, []string{want, want}) {
				t.Errorf("%q has %q, want %q", text, got, want)
			}
		}
	}
}

func TestTraitsOfCards(t *testing.T) {
	for want, details := range map[string]domain.Details{
		"address":    {Location: &domain.Location{}},
		"phone":      {Contacts: []domain.ContactCard{{Phones: []string{"+5511900000001"}}}},
		"amount pix": {Payment: &domain.Payment{Method: "pix", Amount: "10.00"}},
		"":           {Media: &domain.Media{Name: "11987654321.pdf"}},
	} {
		if got := traitsOf(papers.Content{Details: &details}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
