package replies

import (
	"regexp"
	"slices"
	"strings"
)

// Expectation is what a text leaves open. Of several in one text, the greatest counts.
type Expectation int

const (
	Nothing Expectation = iota
	// Settled withdraws what was asked before: "deixa, já achei".
	Settled
	// Check is a statement that ends in "ok?".
	Check
	Promise
	// ClosedQuestion takes a yes or a no.
	ClosedQuestion
	OpenQuestion
	// Request asks for something to be sent or done.
	Request
)

// Asks reports whether e is a question or a request.
func (e Expectation) Asks() bool { return e >= ClosedQuestion }

// IsMetBy reports whether a text of some kind is the answer. "ok" answers "posso enviar?", and not "manda o extrato".
func (e Expectation) IsMetBy(answer Kind) bool {
	switch answer {
	case Content:
		return true
	case Assent, Confirmation:
		return e == ClosedQuestion || e == Check
	}
	return answer == SignOff && e == Check
}

// maxRead is how many bytes of each end of a text are read.
const maxRead = 1000

var links = regexp.MustCompile(`(https?://|www\.)\S+`)

// cutSentence returns the first sentence of s, and whether a question mark is among the marks that end it.
func cutSentence(s string) (sentence string, asks bool, rest string) {
	const marks = ".!?？\n"
	end := strings.IndexAny(s, marks)
	if end < 0 {
		return s, false, ""
	}
	rest = strings.TrimLeft(s[end:], marks)
	return s[:end], strings.ContainsAny(s[end:len(s)-len(rest)], "?？"), rest
}

// Expects says what a stored text leaves open.
func Expects(stored string) (most Expectation) {
	if len(stored) > 2*maxRead {
		stored = stored[:maxRead] + "\n" + stored[len(stored)-maxRead:]
	}
	text := withoutMentions(stored)
	if strings.Contains(text, "://") || strings.Contains(text, "www.") {
		text = links.ReplaceAllString(text, "link")
	}
	var onlyAsks, saysMore bool
	for text != "" {
		sentence, asks, rest := cutSentence(text)
		text = rest
		clauses := clausesOf(sentence, asks)
		words := slices.Concat(clauses...)
		roles := rolesOf(words, nil)
		if len(words) == 0 || asks && roles&allWell != 0 && !saysMore { // "?" and "tudo bem?" count only alone
			onlyAsks = onlyAsks || asks
			continue
		}
		saysMore = saysMore || roles == 0
		expects := expectsOfSentence(clauses, asks)
		if _, pleads := pleas().find(words); pleads && !expects.Asks() {
			expects = Request
		}
		most = max(most, expects)
	}
	if onlyAsks && !saysMore {
		return max(most, ClosedQuestion)
	}
	return most
}

// clausesOf splits a sentence. Unless it is a question, it ends where it turns to [politeness].
func clausesOf(sentence string, asks bool) (clauses [][]word) {
	for clause := range strings.FieldsFuncSeq(sentence, func(r rune) bool { return r == ',' || r == ';' || r == ':' }) {
		words := wordsOf(clause)
		for i := range words {
			if _, length := politeness().match(words[i:]); !asks && (length > 0 || len(words) == 1 && words[0] == "duvidas") {
				return append(clauses, words[:i])
			}
		}
		clauses = append(clauses, words)
	}
	return clauses
}

func expectsOfSentence(clauses [][]word, asks bool) (most Expectation) {
	for i, words := range clauses {
		most = max(most, expectsOfClause(words))
		if !asks {
			continue
		}
		if _, isOpen := questionWords().find(words); isOpen {
			most = max(most, OpenQuestion)
		}
		if i < len(clauses)-1 {
			continue
		}
		switch _, length := tags().match(words); {
		case length == len(words):
			most = max(most, Check)
		case words[0] == "e": // "E o extrato?"
			most = max(most, OpenQuestion)
		default:
			most = max(most, ClosedQuestion)
		}
	}
	return most
}

func expectsOfClause(words []word) (most Expectation) {
	for i := range words {
		if found, length := cues().match(words[i:]); length > 0 && (i == 0 || !slices.Contains(negations, words[i-1])) {
			most = max(most, found)
		}
	}
	// People leave out the comma after a greeting, so a clause may start after one.
	for len(words) > 0 {
		if found, length := openers().match(words); length > 0 {
			return max(most, found)
		}
		found, length := courtesies().match(words)
		if length == 0 || found&(wishing|outcome) != 0 {
			break
		}
		words = words[length:]
	}
	return most
}

var negations = []string{"nao", "n", "nem", "not"}

const (
	handOver = "mandar|enviar|passar|encaminhar|trazer|assinar|pagar|devolver|informar|providenciar|transferir|depositar|preencher|reenviar|ligar|avisar|dizer|retornar|responder|verificar|conferir"
	soon     = "hoje|amanhã|depois|já|logo|mais|ainda|assim|até|em|na|no|à|aí|lá|daqui|" + weekdays
	iWill    = "mando|envio|aviso|retorno|confirmo|ligo|passo|entrego|levo|vejo|verifico|respondo|pago|faço|resolvo|devolvo|encaminho|falo|chamo|digo|informo|transfiro|" +
		"mandamos|enviamos|avisamos|retornamos|entregamos"
)

// cues count anywhere in a clause. As in openers, a phrase that means [Nothing] outdoes a shorter one that starts alike.
var cues = newPhrasebook([]entry[Expectation]{
	{Nothing, `gostaria|queria de? te|lhe? desejar|agradecer|parabenizar|avisar|informar; aguardo|aguardamos você|vocês|vc|vcs; te|lhe aviso|informo que`},
	{Request, `pode|poderia|podem|poderiam|consegue|conseguiria|conseguem|podia me|nos ` + handOver + `|dar|falar|ajudar
		poderia|poderiam|consegue|conseguiria|conseguem ` + handOver + `|confirmar; pode|podem mandar|enviar|encaminhar|assinar|providenciar|reenviar|preencher
		me|nos manda|mande|mandem|envia|envie|enviem|passa|passe|avisa|avise|avisem|liga|ligue|diga|diz|fala|fale|informa|informe|retorna|retorne|responde|responda|traga|traz|encaminha|encaminhe|dê
		favor|gentileza ` + handOver + `; preciso|precisamos|precisava|precisarei|necessito de|do|da|dos|das|que|desse|dessa
		aguardo|aguardamos|aguardando; fico|estou|tô esperando; gostaria|queria|solicito|solicitamos; peço|pedimos que|para|a|o; ainda não recebi|recebemos|chegou
		lembre|lembra se? de ` + handOver + `; necessário ` + handOver + `; só falta|faltam o|a|os|as; faz|faça o pix|pagamento
		não se? esqueça|esquece|esqueçam; está|tá|estão|ficou|ficaram faltando; let me know; can|could you send; send me; mándame|envíame|avísame`},
	{ClosedQuestion, `me|nos confirma|confirme; será que`},
	{Promise, `te|lhe ` + iWill + `; já|amanhã|depois|logo eu? ` + iWill + `; eu mando|envio|aviso|retorno|confirmo|ligo|vejo|verifico|respondo
		vou|vamos|irei|iremos te|lhe? ` + handOver + `|ver|olhar|checar|analisar|confirmar|resolver|fazer|preparar|separar|entregar|levar|emitir|calcular|consultar|perguntar|falar|chamar|pedir|buscar|dar|transmitir|protocolar|agendar|marcar|cobrar|finalizar|corrigir|gerar|reservar
		te|lhe dou um|uma? retorno|resposta|posição; sem falta
		enviarei|mandarei|avisarei|retornarei|verificarei|ligarei|farei|enviaremos|retornaremos|avisaremos|entraremos|prometo
		deixa|deixe comigo; fico|fiquei de ` + handOver + `|ver; entro em contato; i ll|will; te llamo`},
	{Settled, `já achei|encontrei|recebi|resolvi|consegui; não precisa mais; deixa pra|para lá; pode desconsiderar|ignorar; desconsidere|desconsidera|esquece; never mind`},
})

// openers count only at the start of a clause.
var openers = newPhrasebook([]entry[Expectation]{
	{Nothing, `quero|posso|podemos sim|não; quero te|lhe? agradecer|desejar; falta pouco`},
	{Request, `manda|mande|mandem|envia|envie|enviem|traga|tragam|assine|assina|pague|encaminhe|informe|providencie|preencha|responda|verifique|falta|faltam|faltou|quero|preciso|favor`},
	{OpenQuestion, `qual|quais|cadê|kd|quantos|quantas; que horas; quanto custa|fica|é|sai|ficou|deu; quando você|vc|vocês|posso`},
	{ClosedQuestion, `confirma|confirme|confirmem|posso|podemos; você|vc|vocês|vcs já? pode|consegue|conseguiu|tem|viu|recebeu|vem|quer|prefere|sabe; conseguiu|recebeu; tem como`},
	{Promise, iWill + ` o|a|os|as|pra|para|isso|tudo? *? *? ` + soon},
	{Settled, `recebi|recebido|recebidos|recebida|achei|resolvido`},
})

var pleas = newPhrasebook([]entry[bool]{{true, `por favor|gentileza; pfv|pfvr|porfavor|please|pls`}})

// politeness starts what only seems to ask.
var politeness = newPhrasebook([]entry[bool]{{true, `qualquer|qq|qlq|qlqr dúvida|dúvidas|coisa|problema; se|caso precisar|precise; precisando; dúvidas me|nos; em caso de dúvida|dúvidas
	se|caso tiver|tenha|houver alguma? dúvida|dúvidas; if you need; any questions`}})

var questionWords = newPhrasebook([]entry[bool]{{true, `qual|quais|quando|quanto|quanta|quantos|quantas|quem|onde|aonde|cadê|kd|como|ou|pq|porque; o|por que; que horas|hora|dia|horário|sabor|tamanho
	what|when|where|who|which|how|why|cuándo|cuánto|cuál|dónde`}})

// tags turn a statement into a [Check].
var tags = newPhrasebook([]entry[bool]{{true, `ok|tá|viu|né|blz|beleza|certo|combinado|hein|right; tá|tudo bom|bem|certo`}})
