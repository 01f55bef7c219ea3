package replies

import "slices"

// In a group, people answer without quoting. These tell such an answer from a post about something else.

var answerWords = newPhrasebook([]entry[bool]{{true, `sim|não|claro|ok|blz|beleza|combinado|certo|pode|posso|consigo|tenho|quero|vou|já|estou|tô|indo|descendo|subindo|feito|pronto|entendi|ciente
	obrigado|obrigada|obg|valeu|vlw|infelizmente|concordo|confirmo|confirmado|anotado|yes|sure; ainda não; acho que; com certeza; a caminho; deixa comigo`}})

var everybody = newPhrasebook([]entry[bool]{{true, `pessoal|gente|galera|todos|todas|alguém|vizinhos|turma|everyone|anyone`}})

// Responds reports whether a stored text is worded as an answer to one person: "Sim", "Já estou descendo".
func Responds(stored string) bool {
	words := wordsOf(withoutMentions(stored))
	if _, toAll := everybody().find(words); toAll {
		return false
	}
	if kind := Judge(stored, nil); kind == Assent || kind == Confirmation {
		return true
	}
	if found, length := courtesies().match(words); found&hello != 0 {
		words = words[length:]
	}
	_, length := answerWords().match(words)
	return length > 0 || Expects(stored) == Promise
}

// Echoes reports whether a post takes up the words of a question: it starts with its verb, as "Jogo" does
// after "joga?", or repeats one of its long words.
func Echoes(question, post string) bool {
	asked := topicOf(question)
	for i, w := range topicOf(post) {
		if slices.ContainsFunc(asked, func(other string) bool { return sharedPrefix(w, other) >= longWord || i == 0 && areOneVerb(w, other) }) {
			return true
		}
	}
	return false
}

const longWord = 7

// areOneVerb reports whether two words differ only in an ending, which may be longer after a longer stem.
func areOneVerb(a, b string) bool {
	stem := sharedPrefix(a, b)
	ending := max(len(a), len(b)) - stem
	return stem == 3 && ending <= 2 || stem > 3 && ending <= 4
}

// commonWords say nothing of what a text is about.
var commonWords = newPhrasebook([]entry[bool]{{true, `para|pra|por|com|uma|que|mas|mais|aqui|hoje|amanhã|agora|ainda|alguém|alguma|quando|porque|esse|essa|isso|este|esta|você|vocês`}})

// topicOf lists the words of a text that are neither courtesies nor common.
func topicOf(stored string) (topic []string) {
	for words := wordsOf(withoutMentions(stored[:min(len(stored), maxRead)])); len(words) > 0; {
		_, length := courtesies().match(words)
		if length == 0 && !commonWords().starts(words[0]) {
			topic = append(topic, words[0].plain)
		}
		words = words[max(length, 1):]
	}
	return topic
}

func sharedPrefix(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
