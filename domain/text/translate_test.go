package text_test

import (
	"strings"
	"testing"

	"wamcp/domain"
	"wamcp/domain/text"
)

func TestWhatServicesSayIsTranslated(t *testing.T) {
	for name, c := range map[string]struct{ english, want string }{
		"nested causes": {
			"no backup was made: open /home/ana/Meus arquivos/a.db: permission denied",
			"a cópia de segurança não foi feita: não foi possível abrir /home/ana/Meus arquivos/a.db: sem permissão",
		},
		"a sequence of sentences": {
			"Answers about this period are still partial. WhatsApp asked for a pause. Wait some minutes.",
			"As respostas sobre este período ainda são parciais. O WhatsApp pediu uma pausa. Espere alguns minutos.",
		},
		"an error before its hint": {"the file is empty. Try again.", "o arquivo está vazio. Tente de novo."},
		"joined errors":            {"the file is empty\nsending is turned off", "o arquivo está vazio\no envio está desativado"},
		"a ledger's refusal":       {"rate_limited: messages are going out too fast", "são mensagens demais em pouco tempo"},
		"a list":                   {"Left out: comments; hidden text.", "Ficou de fora: os comentários; o texto oculto."},
		"a list of pages":          {"Comments on pages 1, 2 were left out.", "Os comentários ficaram de fora (páginas 1, 2)."},
		"a list of times":          {"0:05 to 0:20, 1:00 to 1:30", "0:05 a 0:20, 1:00 a 1:30"},
		"a job's progress":         {"asking phone: 12 messages, back to 2025-03-01", "pedindo ao celular: 12 mensagens, até 2025-03-01"},
		"a setting's value":        {"read_only must be true or false", "read_only deve ser true ou false"},
		"a quoted name that reads like our words": {
			`"x. Try again. Ask again. y" is known only from imported files`, `"x. Try again. Ask again. y" só aparece em arquivos importados`,
		},
		"a bare name that reads like our words": {"The labels are: hidden text.", "As etiquetas são: hidden text."},
		"a name that ends in a month":           {"The labels are: Ana, Dr. May.", "As etiquetas são: Ana, Dr. May."},
		"a file named after our word":           {"chat: Ana.txt already exists", "chat: Ana.txt já existe"},
		"a list of many names":                  {"The labels are: " + strings.Repeat("Dr. A, ", 900) + "B.", "As etiquetas são: " + strings.Repeat("Dr. A, ", 900) + "B."},
		"a name with a verb":                    {"The labels are: 100%s.", "As etiquetas são: 100%s."},
		"an unknown sentence among known ones":  {"Try again. Frob the knob: no answer. Ask again.", "Tente de novo. Frob the knob: no answer. Peça de novo."},
		"an unknown cause":                      {"the download failed: the frob has no knob", "o download falhou: the frob has no knob"},
		"a sentence that starts like a format":  {"Give the frob a knob.", "Give the frob a knob."},
		"a full disk after unknown words":       {"frob the knob: no space left on device", "frob the knob: o disco está cheio"},
		"Portuguese":                            {"Nada foi alterado. Tente de novo: é fácil.", "Nada foi alterado. Tente de novo: é fácil."},
	} {
		if got := text.Translate(domain.Portuguese, c.english); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c.want)
		}
		if got := text.Translate(domain.English, c.english); got != c.english {
			t.Errorf("%s in English: %q", name, got)
		}
	}
}

func FuzzTranslate(f *testing.F) {
	f.Add("open a: b: permission denied. Try again.\n; ")
	f.Add(strings.Repeat("internal: ", 400))
	f.Add(strings.Repeat("Left out: a. ", 300))
	f.Add(strings.Repeat("a: 1 messages, back to ", 170))
	f.Fuzz(func(t *testing.T, english string) {
		if text.Translate(domain.Portuguese, english) == "" && strings.ContainsAny(english, "0123456789") {
			t.Errorf("%q is lost", english)
		}
	})
}

func BenchmarkTranslate(b *testing.B) {
	for b.Loop() {
		text.Translate(domain.Portuguese, "no backup was made: open /a/b: permission denied. Name a folder that exists and that you can write to.")
	}
}
