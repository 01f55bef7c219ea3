package redact

import "strings"

// cueKind is what the words before a number say that it is.
type cueKind int

const (
	noCue cueKind = iota
	phoneCue
	cpfCue
	// otherCue names a number that is neither, such as an order's.
	otherCue
)

type cue struct {
	kind cueKind
	// isLabel is set if the word names this very number, with nothing of weight between them.
	isLabel bool
}

const (
	phoneWords = " tel tels telefone telefones fone fones fixo cel celular celulares zap zapzap whats whatsapp wpp wa fax ddd" +
		" liga ligar ligue ligo ligou liguei ligando chama chamar chame contato contatos phone mobile call "
	cpfWords   = " cpf cpfs "
	otherWords = " cnpj rg cnh cep pis nis nit ie crm oab creci renavam chassi imei conta cc agencia ag cartao boleto pedido protocolo processo autos" +
		" codigo cod id matricula inscricao instalacao nota nf nfe fatura recibo contrato apolice sinistro rastreio serie lote ref referencia" +
		" beneficio titulo ocorrencia chamado reserva autenticacao transacao nsu senha lei orcamento guia order ticket ncm consumidora "
	// linkWords may stand between a label and its number.
	linkWords = " e eh o a ai aqui n no nr nro num numero de do da dele dela meu minha seu sua novo nova me mf para pra pro corrente poupanca fiscal foi "
	// personWords bring in a person, whose number it may then be: "manda o boleto pro 987654321".
	personWords = " para pra pro no dele dela "
)

// cueBefore finds the nearest word that says what a number is.
func (s *scan) cueBefore(start int) cue {
	const reach, mostWords = 48, 5
	isLabel, mayBePersons := true, false
	at := start
	for range mostWords {
		for ; at > 0 && start-at < reach && !isLetter(s.at(at-1)); at-- {
			isLabel = isLabel && !isDigit(s.at(at-1))
		}
		end := at
		for at > 0 && end-at < reach && isLetter(s.at(at-1)) {
			at--
		}
		switch {
		case s.isAmong(at, end, cpfWords):
			return cue{cpfCue, isLabel}
		case s.isAmong(at, end, phoneWords):
			return cue{phoneCue, isLabel}
		case s.isAmong(at, end, otherWords) && isLabel && !mayBePersons:
			return cue{otherCue, true}
		case s.has(at, "meu numero"), s.has(at, "seu numero"), s.has(at, "novo numero"), s.has(at, "numero del"), s.has(at, "numero novo"):
			return cue{phoneCue, false}
		}
		isLabel = isLabel && s.isAmong(at, end, linkWords)
		mayBePersons = mayBePersons || s.isAmong(at, end, personWords) && !strings.HasPrefix(s.source[s.units[end-1].start:], "º")
	}
	return cue{}
}
