package replies

import (
	"slices"
	"strings"
)

// offers propose something that the speaker would then have to do, or name a price.
var offers = newPhrasebook([]entry[bool]{{true, `quer|querem|deseja|gostaria|aceita|fechamos|reais; vai|vão querer; podemos|vamos fechar
	posso te|lhe? reservar|separar|mandar|enviar|fazer|fechar|agendar|marcar|confirmar|emitir|gerar`}})

// CarriesOn reports whether a text that would close a conversation gives the other side something to do, after what that side said:
// "ok" to "fica R$ 80, pode ser?" places an order, and "até sexta" to "para quando?" sets its date.
func CarriesOn(said, stored string, names Names) bool {
	switch roles := rolesOf(wordsOf(withoutMentions(stored)), names); {
	case roles&byThen != 0:
		return Expects(said) == OpenQuestion
	case roles.kind() == Assent && Expects(said) == ClosedQuestion:
		_, isOffer := offers().find(wordsOf(said))
		return isOffer || strings.Contains(said, "$")
	}
	return false
}

// shortAnswers say nothing but as the answer to something.
var shortAnswers = newPhrasebook([]entry[bool]{{true, `sim|não|claro|pode|posso|consigo|tenho|quero|vou|feito|pronto|concordo|confirmo|confirmado|yes|sure
	ainda não; acho que sim|não; com certeza; pode ser; deixa comigo; já? estou|tô? indo|descendo|subindo|chegando|vendo|verificando lá|aí|agora?; estou|tô? a caminho
	já? vou lá|aí? ver|verificar|olhar|resolver|providenciar|descer|subir isso? agora|já?; já vou|vi|resolvi|vejo`}})

// Responds reports whether a stored text is nothing but a short answer: "Sim", "Ok, já estou descendo".
// In a group, people give those without quoting.
func Responds(stored string) (answers bool) {
	if kind := Judge(stored, nil); kind != Content {
		return kind == Assent || kind == Confirmation
	}
	for words := wordsOf(stored); len(words) > 0; {
		_, length := shortAnswers().match(words)
		answers = answers || length > 0
		if length == 0 {
			_, length = courtesies().match(words)
		}
		if length == 0 && !commonNames().starts(words[0]) {
			return false
		}
		words = words[max(length, 1):]
	}
	return answers
}

// Echoes reports whether a post says yes to a question in the Portuguese way, with its verb alone: "Jogo" or "Jogo sim" after "joga?".
func Echoes(question, post string) bool {
	words := slices.DeleteFunc(wordsOf(post), func(w word) bool { return w == "sim" })
	return len(words) == 1 && !courtesies().starts(words[0]) && slices.ContainsFunc(wordsOf(question), func(w word) bool { return areOneVerb(w, words[0]) })
}

// areOneVerb reports whether two words differ only in an ending, which may be longer after a longer stem.
func areOneVerb(a, b word) bool {
	stem := 0
	for stem < len(a) && stem < len(b) && a[stem] == b[stem] {
		stem++
	}
	ending := max(len(a), len(b)) - stem
	return stem == 3 && ending <= 2 || stem > 3 && ending <= 4
}
