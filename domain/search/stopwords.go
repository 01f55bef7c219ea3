package search

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// wordSet holds words as the index does: in lower case, with no accents.
type wordSet map[string]bool

func setOf(words string) wordSet {
	set := wordSet{}
	set.add(strings.Fields(words)...)
	return set
}

func (s wordSet) add(words ...string) {
	for _, word := range words {
		s[word] = true
	}
}

// functionWords say nothing of a message's subject, and are no form of another word: "para" is not found by "parar".
// Não, sem and nem are not among them, since they turn the meaning.
var functionWords = setOf(`o a os as um uma uns umas de do da dos das dum duma em no na nos nas num numa ao aos por pelo pela pelos pelas
	para pra pro pras pros com sobre entre ate desde e ou mas que se como porque pois ja la lhe me te mais
	qual quais quem quando onde aonde quanto quanta quantos quantas cade
	este esse essa estes estas esses essas isto isso aquele aquela aquilo deste desta desse dessa disso neste nesta nesse nessa
	meu minha meus minhas seu sua seus suas nosso nossa dele dela algum alguma alguem`)

// linkingVerbs say as little, but are forms of their verbs.
var linkingVerbs = setOf(`ser sao foi foram era eram sera esta estao ta tem ha`)

// weakFields marks the fields that a message need not have, unless the query has no others.
func weakFields(fields []field) []bool {
	weak := make([]bool, len(fields))
	hasOthers := false
	for i, f := range fields {
		weak[i] = f.isBare() && (i+1 == len(fields) || !fields[i+1].alternative) && isWeak(fields, i)
		hasOthers = hasOthers || !weak[i] && !f.negated
	}
	if !hasOthers {
		clear(weak)
	}
	return weak
}

// labelled are the words after which a letter is a name, as in "bloco a".
var labelled = setOf(`bloco bl rua torre quadra ala lote sala casa turma plano anexo tipo serie letra vitamina`)

func isWeak(fields []field, i int) bool {
	text, before := fields[i].text, ""
	if i > 0 {
		before = fields[i-1].text
	}
	words := tokens(text)
	if len(words) != 1 {
		return false
	}
	switch word := words[0]; {
	case strings.EqualFold(text, "R$"):
		return true
	case word == "reais":
		return strings.ContainsFunc(before, isDigit)
	case word == "sao": // São Paulo
		return slices.ContainsFunc(tokens(before), func(w string) bool { return functionWords[w] && w[0] == 'q' })
	case word == "das" && i+1 == len(fields), isAcronym(text) && !isAcronym(textOf(fields)): // the tax slip DAS
		return false
	case len(word) == 1 && slices.ContainsFunc(tokens(before), func(w string) bool { return labelled[w] }):
		return false
	default:
		return functionWords[word] || linkingVerbs[word]
	}
}

func isAcronym(text string) bool {
	return utf8.RuneCountInString(text) > 1 && text == strings.ToUpper(text) && text != strings.ToLower(text)
}
