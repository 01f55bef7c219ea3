package archive_test

import (
	"slices"
	"testing"

	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/text"
)

var corpus = []string{
	"Reunião amanhã às 9h", "amanhã não tem reuniao", "obrigado🤣", "valeu 👍🏽", "sério???", "明天的会议取消了",
	"pix: ana@exemplo.com.br", "R$ 1.250,00 NOT pago", "CONDOMI\u0301NIO no 1º andar", "veja https://exemplo.com.br/a", "🇧🇷 ❤️",
}

func searchable(tb testing.TB) fixture {
	f := open(tb)
	var batch domain.Batch
	for i, text := range corpus {
		batch.Messages = append(batch.Messages, says(ana, ana, i, text))
	}
	mention := says(group, bia, 99, "oi "+domain.Mention(anaLID))
	f.apply(batch, live(mention))
	return f
}

func TestSearch(t *testing.T) {
	f := searchable(t)
	for query, hits := range map[string][]int{
		"REUNIÃO": {0, 1}, "reuniao amanha": {0, 1}, `"reuniao amanha"`: {0}, `“reunião amanhã”`: {0}, "reuni*": {0, 1}, "reuni": nil,
		`"tem reun"*`: {1}, "obrigado": {2}, "🤣": {2}, "👍": {3}, "???": {4}, "会议": {5}, "ana@exemplo.com.br": {6},
		"1.250,00": {7}, "NOT pago": {7}, "NOT": {7}, "condomínio": {8}, "1o andar": {8}, "🇧🇷": {10}, "❤": {10},
		`reunião"`: {0, 1}, "reunião - amanhã": {0, 1}, "words:pix": nil, "NEAR(pix exemplo)": {6, 9}, "^pix": {6}, "*": nil,
		// Tags and the addresses in mentions are not text.
		"0t0": nil, "0link": nil, "200000000000001": nil, "lid": nil,
	} {
		var want []string
		for _, i := range hits {
			want = append(want, corpus[i])
		}
		if got := f.texts(archive.Filter{Query: query}); !slices.Equal(got, want) {
			t.Errorf("%s finds %q, want %q", query, got, want)
		}
	}
	if got := f.texts(archive.Filter{Links: true}); !slices.Equal(got, corpus[9:10]) {
		t.Errorf("links are %q", got)
	}
}

func FuzzSearch(f *testing.F) {
	for _, seed := range []string{`"`, `""*`, "a AND", "\x00", "\xff", "\u0301*", "(", "{words}: a", "º*", "\u200d", "ǅ*", "a OR -b", "1,0 -$ ²", "ก่ -่", "$1$", "s es is"} {
		f.Add(seed)
	}
	a := searchable(f)
	f.Fuzz(func(t *testing.T, query string) {
		a.TB = t
		a.read(func(r *archive.Reader) error { // which fails the test on any error
			if _, err := r.Messages(archive.Filter{Query: query, Limit: 20}); !domain.HasCode(err, domain.TooLarge) && !domain.HasCode(err, domain.InvalidRequest) {
				return err
			}
			return nil
		})
	})
}

// An entry leaves the index only if it can be made again exactly. To change one of these words, raise indexEdition too.
func TestTheIndexHoldsThePortugueseStatusOfAPayment(t *testing.T) {
	t.Parallel()
	f := open(t)
	for status, want := range map[string]string{
		"pending": "pendente", "processing": "em andamento", "paid": "pago", "failed": "falhou", "refunded": "reembolsado",
		"expired": "expirado", "accepted": "aceito", "declined": "recusado", "canceled": "cancelado",
		"shipped": "enviado", "delivered": "entregue", "completed": "concluído", "unusual": "unusual",
	} {
		if got := text.PaymentStatus(domain.Portuguese, status); got != want {
			t.Errorf("%s is worded %q, and stored indexes hold %q", status, got, want)
		}
		payment := says(ana, ana, 0, "x"+status)
		payment.Details.Payment = &domain.Payment{Status: status}
		f.apply(live(payment))
		if got := f.texts(archive.Filter{Query: want}); !slices.Equal(got, []string{payment.Text}) {
			t.Errorf("%s finds %q", want, got)
		}
	}
}
