package search

import (
	"slices"
	"strings"
	"sync"
)

// abbreviationList has a word or expression and then its short spellings, as the index holds them. An underscore is any punctuation.
// A spelling that is a common word in its own right, such as ter for terça, is left out.
const abbreviationList = `
voce: vc; voces: vcs; tambem: tb tbm tmb tbem; porque: pq; por que: pq; que: q; para: pra p; quando: qd qdo qnd qndo; quanto: qt qto qnt qnto
qualquer: qq qlq qlqr; quem: qm; hoje: hj; amanha: amn amnh; agora: agr; depois: dps; muito: mt mto; muita: mta; tudo: td; todos: tds
nada: nd; nao: n naum; mesmo: msm; comigo: cmg; contigo: ctg; ninguem: ngm; alguem: algm; gente: gnt; aqui: aki aq; cade: kd; verdade: vdd
certeza: ctz; beleza: blz; valeu: vlw; falou: flw; obrigado: obg obgd obgdo brigado; obrigada: obg obgd obgda brigada; beijo: bj bjo; abraco: abs abc
por favor: pf pfv pfvr; fim de semana: fds findi; final de semana: fds findi; de novo: dnv; com certeza: ctz; estou: to; esta: ta; estava: tava
o que: oq; qual: ql; quero: qro; enquanto: enqto; demais: dms; sempre: smp; amigo: amg; amiga: amg; saudade: sdd; aproximadamente: aprox; proximo: prox; proxima: prox
foto: ft; imagem: img; problema: prob; pequeno: peq; grande: gde; televisao: tv; aplicativo: app; atendimento: atend; maquina: maq; trabalho: trab
mensagem: msg; aniversario: niver; whatsapp: zap wpp whats zapzap; email: e_mail; wifi: wi_fi; telefone: tel fone; celular: cel; contato: ctt; numero: nro nr
hora: hr hs; minuto: min; segunda: seg; quarta: qua; quinta: qui; sexta: sex; sabado: sab; domingo: dom
janeiro: jan; fevereiro: fev; abril: abr; junho: jun; julho: jul; agosto: ago; setembro: set; outubro: out; novembro: nov
pagamento: pgto pgt pagto pgmto pg; pago: pg; vencimento: venc vcto vencto; valor: vlr; desconto: desc; parcela: parc; referente: ref; referencia: ref
transferencia: transf; deposito: dep; comprovante: compr comprov; agencia: ag; conta corrente: cc c_c; credito: cred; debito: deb; orcamento: orc
nota fiscal: nf nfe nfse nfce nf_e nfs_e nfc_e; quantidade: qtd qtde qnt; unidade: un und unid; caixa: cx; pacote: pct; duzia: dz; quilo: kg kilo
litro: lt; tamanho: tam; promocao: promo; codigo: cod; produto: prod; refrigerante: refri; cerveja: breja
documento: doc; processo: proc; procuracao: proc; advogado: adv; advogada: adv; audiencia: aud; artigo: art; folha: fl; pagina: pg; observacao: obs
informacao: info; departamento: depto dpto; administracao: adm; administradora: adm; funcionario: func; imposto de renda: irpf; recursos humanos: rh
atenciosamente: att; doutor: dr; doutora: dra; senhor: sr; senhora: sra; professor: prof; professora: prof profa; limitada: ltda; companhia: cia
apartamento: apto ap apt ape; condominio: cond condo; bloco: bl; edificio: ed edif; avenida: av; endereco: end; rodovia: rod; travessa: trav
quadra: qd; lote: lt; conjunto: cj conj; manutencao: manut; estacionamento: estac; churrasco: churras
prolabore: pro_labore; contracheque: contra_cheque; autoescola: auto_escola; microondas: micro_ondas; dagua: d_agua`

// longestExpression is how many words the longest entry of the list has.
const longestExpression = 3

// abbreviations is the list in both directions. One short spelling may stand for several words.
var abbreviations = sync.OnceValue(func() (table struct{ short, full map[string][]string }) {
	table.short, table.full = map[string][]string{}, map[string][]string{}
	for entry := range strings.FieldsFuncSeq(abbreviationList, func(r rune) bool { return r == ';' || r == '\n' }) {
		full, spellings, _ := strings.Cut(strings.TrimSpace(entry), ":")
		for short := range strings.FieldsSeq(spellings) {
			short = strings.ReplaceAll(short, "_", " ")
			table.short[full] = append(table.short[full], short)
			table.full[short] = append(table.full[short], full)
		}
	}
	return table
})

func isAbbreviation(word string) bool { return abbreviations().full[word] != nil }

// equivalents lists the abbreviations of a word or, for an abbreviation, what it stands for and the other abbreviations of that.
func equivalents(word string) (found []string) {
	table := abbreviations()
	spellings := slices.Clone(table.short[word])
	for _, full := range table.full[word] {
		spellings = append(append(spellings, full), table.short[full]...)
	}
	for _, spelling := range spellings {
		found = append(found, spelling)
		if words := strings.Fields(spelling); len(words) > 1 {
			found = append(found, expressionForms(words)...)
		} else if !functionWords[spelling] {
			found = append(found, plurals(spelling)...)
		}
	}
	return found
}

// abbreviationsOf is [equivalents] for several words, of which the first and the last may be plurals.
func abbreviationsOf(words []string) (found []string) {
	for _, form := range expressionForms(words) {
		found = append(found, equivalents(form)...)
	}
	return found
}
