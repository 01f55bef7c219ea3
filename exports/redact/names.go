package redact

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"wamcp/domain/names"
)

// plainWords are in the names under which people are saved, and name nobody: "Marcos Aluguel", "Zé Pedreiro".
// Titles and words of kinship are in package names.
const plainWords = ` de do da dos das di du del la le van von of the e ou em no na nos nas os as um uma com sem por para pra pro que se eu me meu minha
	jr junior novo nova antigo antiga velho cel celular fixo tel telefone numero zap whats whatsapp contato vivo claro oi casa trabalho pessoal
	ap apt apto apartamento bloco bl torre sala andar lote quadra rua av avenida condominio cond predio edificio ed residencial portaria garagem
	aluguel inquilino inquilina locador locadora locatario locataria proprietario proprietaria dono fiador fiadora morador moradora vizinho vizinha
	cliente fornecedor vendedor vendedora vendas corretor corretora gerente chefe patrao patroa socio socia secretaria funcionario funcionaria
	amigo amiga colega ex amor testemunha aluno aluna paciente financeiro comercial atendimento suporte rh adm administradora
	pedreiro pintor eletricista encanador marceneiro serralheiro gesseiro vidraceiro jardineiro mecanico motorista motoboy entregador chaveiro
	diarista faxineira baba cuidadora manicure cabeleireiro cabeleireira barbeiro costureira tecnico personal uber taxi frete obra reforma
	loja mercado padaria farmacia oficina escritorio imobiliaria imoveis advocacia advogados contabilidade clinica escola academia igreja banco
	restaurante pizzaria salao construtora materiais construcao servicos comercio seguros auto pecas empresa ltda mei eireli cia
	agua gas internet carro moto pix deus `

var plainWordList = sync.OnceValue(func() []string { return strings.Fields(plainWords) })

// isDistinctive reports whether a folded word of a name may tell who is meant.
func isDistinctive(word string) bool {
	isGivenToo := word == "nora"
	isPlain := slices.Contains(plainWordList(), word) || names.IsRole(word)
	return len(word) > 1 && (isGivenToo || !isPlain)
}

// wordsOf lists a name's runs of letters, folded.
func wordsOf(written string) []string {
	var folded []rune
	for _, r := range written {
		folded = appendFolded(folded, r)
	}
	return strings.FieldsFunc(string(folded), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
}

func distinctiveWords(written string) []string {
	return slices.DeleteFunc(wordsOf(written), func(word string) bool { return !isDistinctive(word) })
}

// name is what a phrase stands for when it is a name.
type name struct {
	// owner is nil for the full name of somebody who is not hidden.
	owner *alias
	// word is set if the phrase is a single word.
	word string
	// isFirst marks the first distinctive word of a name.
	isFirst bool
}

// addName looks for a hidden person's name, whole and by its distinctive words.
func (r *Redactor) addName(written string, owner *alias) {
	add := func(written string, n name) {
		p := newPhrase(written)
		p.name, p.counter = &n, owner.counter
		r.addPhrase(p)
	}
	for i, word := range distinctiveWords(written) {
		add(word, name{owner, word, i == 0})
		r.cast.noteBearer(word, owner)
	}
	words := wordsOf(written)
	if len(strings.Join(words, "")) < 2 { // every "a" would go
		return
	}
	withoutEmoji := strings.Map(func(r rune) rune {
		if isEmoji(r) || unicode.Is(unicode.So, r) {
			return ' '
		}
		return r
	}, written)
	whole := name{owner: owner}
	if len(words) == 1 {
		whole.word, whole.isFirst = words[0], true
	}
	add(withoutEmoji, whole)
}

// keepName notes the name of somebody who is not hidden. A word that it shares with a hidden person's could mean either,
// and so goes under a mark that names neither. The name stays where it is written in full, if it has a word of its own.
func (r *Redactor) keepName(written string) {
	shared, own := 0, 0
	for _, word := range distinctiveWords(written) {
		if _, isHidden := r.cast.bearers[word]; isHidden {
			r.cast.noteBearer(word, nil)
			shared++
		} else {
			own++
		}
	}
	if shared > 0 && own > 0 {
		p := newPhrase(written)
		p.name = &name{}
		r.addPhrase(p)
	}
}

// nameMatch is a name at some units of the text.
type nameMatch struct {
	*name
	start, end int
}

// noteName keeps a match if it is of whole words. A full name that is written as one word counts inside another: drmarcossilva.
func (s *scan) noteName(p *phrase, start, end int) {
	const shortestJoined = 8
	isJoined := p.name.word == "" && end-start == len(p.content) && len(p.content) >= shortestJoined
	if (isJoined || s.isWordEdge(start) && s.isWordEdge(end)) && !s.isPartOfDate(p.name.word, start, end) {
		s.names = append(s.names, nameMatch{p.name, start, end})
	}
}

// isPartOfDate tells the month from Marco, and "30 dias" from Dias.
func (s *scan) isPartOfDate(word string, start, end int) bool {
	switch word {
	case "marco":
		return strings.ContainsAny(s.source[s.units[start].start:s.units[end-1].end], "çÇ\u0327")
	case "dias":
		return s.at(start-1) == ' ' && isDigit(s.at(start-2)) && !s.units[start].isUpper
	}
	return false
}

// removeNames gives one mark to the words of a name that follow each other.
func (r *Redactor) removeNames() {
	s := &r.scan
	var last nameMatch
	var lastSpan int
	for i, m := range s.names {
		if m.owner == nil || s.isInKeptName(i) {
			continue
		}
		mark := m.owner.mark
		if bearer, isKnown := r.cast.bearers[m.word]; isKnown && bearer == nil {
			mark = r.marks.name
		}
		if last.name == nil || last.owner != m.owner || !s.areOneName(last.end, m.start) {
			last, lastSpan = m, len(s.spans)
			s.remove(m.start, m.end, mark, m.owner.counter)
			continue
		}
		last.end = max(last.end, m.end)
		s.spans[lastSpan].end = s.units[last.end-1].end
		if mark != r.marks.name {
			s.spans[lastSpan].mark = mark
		}
	}
}

// isInKeptName reports whether one of the matches is a word of somebody else's full name.
// A first name after another word is not: "Joana do Marcos" speaks of Marcos.
func (s *scan) isInKeptName(index int) bool {
	const near = 32 // matches are in order, and so those that overlap are close
	m := s.names[index]
	return m.word != "" && slices.ContainsFunc(s.names[max(0, index-near):min(len(s.names), index+near)], func(kept nameMatch) bool {
		if kept.owner != nil || m.start < kept.start || kept.end < m.end {
			return false
		}
		afterTitle := s.skip(s.skip(kept.start, isLetter), isPunctuation)
		return !m.isFirst || m.start == kept.start || m.start == afterTitle && s.isAmong(kept.start, s.skip(kept.start, isLetter), " dr dra sr sra seu dona ")
	})
}

// areOneName reports whether what lies between two words of a name could be part of it.
func (s *scan) areOneName(end, start int) bool {
	if start <= end {
		return true
	}
	return s.at(end) == ' ' && s.at(start-1) == ' ' && (start == end+1 || s.isAmong(end+1, start-1, " de da do das dos "))
}
