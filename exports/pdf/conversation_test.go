package pdf_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"wamcp/domain"
)

func TestEveryKindOfContentReadsBack(t *testing.T) {
	file, _ := write(t, sampleHead(), sampleMessages(), domain.Portuguese)
	mustHold(t, strings.Join(readPages(t, file)[1:], " "),
		"Segunda-feira, 2 de março de 2026", "Adicionado(a) ao grupo: João 🇧🇷",
		"Ana Lima importada · 08:07 · nº 2 Bom dia! A assembleia será quinta-feira, às 19h às 20h. Senha do portão: 4471#",
		"Em resposta a Ana Lima · nº 2", "Reações: ❤️ Ana Lima", "João 🇧🇷 +5511900000002 editada",
		"Eu pago o conserto Citação não verificada", "encaminhada", "Foto · 249 kB Infiltração na garagem",
		"Documento · orçamento (final).pdf · 1,2 MB", "Mensagem apagada para todos", "Mensagem ausente",
		"Areia 2 votos Ana Lima, Helena Prado", "Cinza 0 votos", "não comprovam pagamento",
		"שלום", "بالعالم", "Привет, Γειά σου, Việt Nam, 你好世界, नमस्ते", "𝓯𝓪𝓷𝓬𝔂",
		"👨‍👩‍👧‍👦 👩🏽‍💻 🏳️‍🌈 👍🏻👍🏿 🇧🇷🇵🇹 1️⃣ #️⃣ *️⃣ ©️", `?q=(a) e {nb} \ CPF ***.456.789-**`,
		"Fim da cópia · 18 mensagens")
}

func TestEveryMessageAndPageIsNumbered(t *testing.T) {
	messages := ordinary(400)
	file, _ := write(t, sampleHead(), messages, domain.Portuguese)
	pages := readPages(t, file)
	for i, page := range pages {
		if want := fmt.Sprintf("Coberturaparcial%d/%d", i+1, len(pages)); !strings.HasSuffix(strings.ReplaceAll(page, " ", ""), want) {
			t.Errorf("page %d does not end in %q", i+1, want)
		}
	}
	all := strings.Join(pages, " ")
	for i, m := range messages {
		mustHold(t, all, fmt.Sprintf("%s · nº %d %s", m.Time.Format("15:04"), i+1, m.Text))
	}
}

func TestLongMessagesFlowOnWithinTheMargins(t *testing.T) {
	for name, c := range map[string]struct {
		text, counted string
	}{
		"one word":    {strings.Repeat("ж", 65_000), "ж"},
		"many lines":  {strings.Repeat("ж\n", 300), "ж"},
		"emoji":       {strings.Repeat("😀", 3000), "😀"},
		"Hebrew word": {strings.Repeat("ש", 9000), "ש"},
	} {
		t.Run(name, func(t *testing.T) {
			file, _ := write(t, sampleHead(), texts(c.text), domain.English)
			found, parts := 0, 0
			for _, w := range readWords(t, file) {
				n := strings.Count(w.text, c.counted)
				if found += n; n > 0 && (w.left < 62 || w.right > 453 || w.bottom > 785) {
					t.Fatalf("%+v is outside its bubble", w)
				}
				parts += strings.Count(w.text, "continued")
			}
			if want := strings.Count(c.text, c.counted); found != want || parts == 0 {
				t.Errorf("read %d of %d characters, with %d continuations", found, want, parts)
			}
		})
	}
}

func TestOwnMessagesAreOnTheRightAndNoticesInTheMiddle(t *testing.T) {
	messages := texts("theirs", "notice", "mine")
	messages[1].Type, messages[2].FromMe = domain.SystemMessage, true
	file, _ := write(t, sampleHead(), messages, domain.English)
	words := readWords(t, file)
	for third, text := range []string{"theirs", "notice", "mine"} {
		i := slices.IndexFunc(words, func(w word) bool { return w.text == text })
		if i < 0 || int(words[i].left/200) != third {
			t.Errorf("%q is not in third %d of the page", text, third+1)
		}
	}
}

func TestNamesakesAreToldApartByNumber(t *testing.T) {
	head := sampleHead()
	head.Participants[2].Name, head.Participants[2].NameSource = "Ana Lima", domain.SavedName
	messages := texts("primeira", "segunda")
	messages[0].Sender, messages[0].SenderID = "Ana Lima", "p_ana"
	messages[1].Sender, messages[1].SenderID = "Ana Lima", "p_joao"
	file, _ := write(t, head, messages, domain.Portuguese)
	mustHold(t, readPages(t, file)[1], "+5511900000001 09:00 · nº 1 primeira", "+5511900000002 09:00 · nº 2 segunda")
}
