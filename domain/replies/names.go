package replies

import (
	"slices"
	"strings"
	"unicode"
)

// Names are the first names by which the people of a chat may be called.
type Names []string

// NamesOf takes the first name from each of some full names.
func NamesOf(full ...string) (names Names) {
	for _, name := range full {
		words := wordsOf(name)
		if i := slices.IndexFunc(words, func(w word) bool { return !courtesies().starts(w) }); i >= 0 && !strings.ContainsFunc(words[i], unicode.IsDigit) {
			names = append(names, words[i])
		}
	}
	return names
}

// has also knows the common names, and fond forms such as "Renatinha". A capital letter is no evidence: "Obrigada, Cancela".
func (n Names) has(w word) bool {
	isName := func(w word) bool { return commonNames().starts(w) || slices.Contains(n, w) }
	for _, gender := range []string{"a", "o"} {
		if stem, isFond := strings.CutSuffix(w, "inh"+gender); isFond && isName(stem+gender) {
			return true
		}
	}
	return isName(w)
}

// commonNames leaves out those that are also words, such as Rosa, Clara, Marco, Mara and Vitória.
var commonNames = newPhrasebook([]entry[bool]{{true, `adriana|alessandra|alice|aline|amanda|ana|andrea|andreia|andressa|ângela|antônia|aparecida|bárbara|beatriz|bianca|bruna
	camila|carla|carolina|caroline|cecília|célia|cíntia|cláudia|cristiane|cristina|daiane|daniela|daniele|débora|denise|eduarda|elaine|eliana|eliane|elisa|érica
	fabiana|fátima|fernanda|flávia|francisca|gabriela|giovana|gisele|helena|heloísa|isabel|isabela|ivone|janaína|jaqueline|jéssica|joana|josefa|júlia|juliana|karina|kátia|kelly
	larissa|laura|letícia|lívia|lourdes|luana|lúcia|luciana|luiza|luísa|manuela|marcela|márcia|maria|mariana|marina|marlene|marta|michele|mônica|natália|neide|patrícia|paula|priscila
	rafaela|raquel|regina|renata|rita|roberta|rosana|rosângela|sabrina|sandra|sara|sílvia|simone|sofia|solange|sônia|sueli|tânia|tatiana|tatiane|teresa|tereza|thaís|valéria|vanessa|vera|viviane
	adriano|alex|alexandre|anderson|andré|antônio|arthur|artur|bernardo|bruno|caio|carlos|césar|cláudio|daniel|davi|diego|douglas|edson|eduardo|fábio|felipe|fernando|flávio|francisco
	gabriel|geraldo|guilherme|gustavo|henrique|hugo|igor|joão|jorge|josé|júlio|júnior|leandro|leonardo|lucas|luciano|luís|luiz|manoel|manuel|marcelo|márcio|marcos|mário|mateus|matheus|maurício
	miguel|murilo|otávio|paulo|pedro|rafael|raimundo|renato|ricardo|roberto|rodrigo|rogério|ronaldo|samuel|sebastião|sérgio|thiago|tiago|victor|vinícius|vitor|wagner|wellington|william
	bel|beto|bia|bru|cadu|carol|chico|cida|cris|dani|drica|duda|dudu|edu|fabi|fê|fer|gabi|gi|gui|isa|jô|ju|juju|léo|lu|malu|manu|mari|nanda|nando|nat|pati|paty|pri|rafa|rê|rô|tati|tião|vivi|zé`}})
