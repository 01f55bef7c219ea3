package search

import (
	"slices"
	"strings"
	"sync"
)

// endings are those of each conjugation, without the persons that Brazilians do not write.
// The noun of the action counts as a form, so that pagamento finds paguei.
var endings = map[string][]string{
	"ar": strings.Fields(`ar o a amos am ei ou aram ava avam avamos arei ara aremos arao aria ariam ariamos e em emos
		asse assem assemos arem armos ando ado ada ados adas amento amentos`),
	"er": strings.Fields(`er o e emos em i eu eram ia iam iamos erei era eremos erao eria eriam eriamos a am amos
		esse essem essemos erem ermos endo ido ida idos idas imento imentos`),
	"ir": strings.Fields(`ir o e imos em i iu iram ia iam iamos irei ira iremos irao iria iriam iriamos a am amos
		isse issem issemos irem irmos indo ido ida idos idas imento imentos`),
}

// verbForms lists the forms of every verb of which a word could be one.
func verbForms(word string) (forms []string) {
	forms = slices.Clone(irregularVerbs()[word])
	if isOnlyIrregular(word) {
		return forms
	}
	if strings.HasSuffix(word, "os") || strings.HasSuffix(word, "as") { // vendas is to vender as venda is
		forms = append(forms, regularForms(word[:len(word)-1])...)
	}
	return append(forms, regularForms(word)...)
}

func regularForms(word string) (forms []string) {
	for conjugation, all := range endings {
		tried := wordSet{}
		for _, ending := range all {
			stem, ok := strings.CutSuffix(word, ending)
			if !ok || len(stem) < 2 {
				continue
			}
			for _, root := range rootsOf(stem) {
				if tried[root] {
					continue
				}
				tried.add(root)
				if verb := conjugate(root, conjugation); slices.Contains(verb, word) {
					forms = append(forms, verb...)
				}
			}
		}
	}
	// A guess such as "fazar" must not claim the forms of a verb that is known.
	return slices.DeleteFunc(forms, isOnlyIrregular)
}

// sharedForms belong to an irregular verb and to a regular one, as vendo does to ver and to vender.
var sharedForms = setOf(`vendo vira viram virei virem lido lida lidas posto posta revisto revista vista visto`)

func isOnlyIrregular(form string) bool { return irregularVerbs()[form] != nil && !sharedForms[form] }

// rootsOf undoes each change that [stemsBefore] may have made.
func rootsOf(stem string) []string {
	roots := []string{stem}
	for _, rule := range [...]struct{ changed, root string }{{"qu", "c"}, {"gu", "g"}, {"g", "gu"}, {"j", "g"}, {"ei", "e"}, {"ai", "a"}} {
		if start, ok := strings.CutSuffix(stem, rule.changed); ok {
			roots = append(roots, start+rule.root)
		}
	}
	for _, root := range roots {
		roots = append(roots, swapLastVowel(root, 'i', 'e'), swapLastVowel(root, 'u', 'o'), swapLastVowel(root, 'o', 'u'))
	}
	return roots
}

// swapLastVowel changes the last vowel of a root, if it is from. The u of segu- is no vowel.
func swapLastVowel(root string, from, to byte) string {
	i := strings.LastIndexAny(strings.TrimSuffix(root, "gu"), "aeiou")
	if i < 0 || root[i] != from {
		return root
	}
	return root[:i] + string(to) + root[i+1:]
}

func conjugate(root, conjugation string) (forms []string) {
	if !strings.ContainsAny(root, "aeiou") {
		return nil
	}
	for _, ending := range endings[conjugation] {
		if len(root) < 3 && strings.Contains(ending, "mento") { // aumento, alimento
			continue
		}
		for _, stem := range stemsBefore(root, conjugation, ending) {
			forms = append(forms, stem+ending)
		}
	}
	if strings.HasSuffix(root, "uz") { // produz
		forms = append(forms, root)
	}
	return forms
}

// Verbs in -ir whose root ends like one of these change its vowel: sigo, durmo, sobe.
var (
	rootsInE = strings.Fields(`segu sent ment fer vest serv pet vert der ger flet`)
	rootsInO = strings.Fields(`dorm cobr engol toss`)
	rootsInU = strings.Fields(`sub fug sum cusp sacud entup`)
)

// stemsBefore gives the shapes that a root takes before an ending.
func stemsBefore(root, conjugation, ending string) []string {
	endsIn := func(ends ...string) bool {
		return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(root, end) })
	}
	isHard := ending[0] == 'a' || ending[0] == 'o'
	if conjugation == "ar" {
		switch {
		case endsIn("c") && !isHard: // fiquei, and comecei, whose ç the index has lost
			return []string{root[:len(root)-1] + "qu", root}
		case endsIn("g") && !isHard:
			return []string{root + "u"}
		case endsIn("e") && slices.Contains([]string{"o", "a", "am", "e", "em"}, ending): // bloqueia
			return []string{root + "i"}
		}
		return []string{root}
	}
	stem := root
	switch {
	case conjugation == "er":
	case isHard && endsIn(rootsInE...):
		stem = swapLastVowel(root, 'e', 'i')
	case isHard && endsIn(rootsInO...):
		stem = swapLastVowel(root, 'o', 'u')
	case isHard && endsIn("a"): // atraio
		stem += "i"
	case (ending == "e" || ending == "em") && endsIn(rootsInU...):
		return []string{swapLastVowel(root, 'u', 'o'), root} // some, but assume
	}
	switch {
	case isHard && endsIn("gu"):
		stem = strings.TrimSuffix(stem, "u")
	case isHard && endsIn("g"):
		stem = strings.TrimSuffix(stem, "g") + "j"
	}
	return []string{stem}
}

// irregularVerbs gives, for each form of a verb in [irregular], all the forms of the verbs that have it.
var irregularVerbs = sync.OnceValue(func() map[string][]string {
	byForm := map[string][]string{}
	for _, verb := range irregular {
		forms := strings.Fields(verb.forms)
		if verb.regular != "" {
			regular := conjugate(verb.regular[:len(verb.regular)-2], verb.regular[len(verb.regular)-2:])
			forms = append(forms, regular...)
		}
		for _, prefix := range append(strings.Fields(verb.prefixes), "") {
			compound := attach([]string{prefix}, forms)
			for _, form := range compound {
				byForm[form] = append(byForm[form], compound...)
			}
		}
	}
	return byForm
})
