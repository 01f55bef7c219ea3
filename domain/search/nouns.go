package search

import (
	"slices"
	"strings"
)

// The rules of this file and of verbs.go have no dictionary. They give every form that a word would have under each reading
// of it, and those that are no words find nothing.

// inflections lists a word with its forms as a noun, an adjective and a verb.
func inflections(word string) []string {
	if functionWords[word] || uninflected[word] {
		return []string{word}
	}
	bases := singulars(word)
	for _, base := range bases {
		bases = append(bases, undiminished(base)...)
	}
	// Known readings rule out the guessed ones.
	if known := slices.DeleteFunc(slices.Clone(bases), func(base string) bool { return !onlyNouns[base] }); len(known) > 0 {
		return append(declensions(known), word)
	}
	guessed := slices.Clone(bases)
	for _, base := range bases {
		guessed = append(guessed, otherGender(base)...)
	}
	forms := slices.DeleteFunc(append(declensions(guessed), verbForms(word)...), func(form string) bool {
		return functionWords[form] || uninflected[form] || onlyNouns[form] || onlyNouns[strings.TrimSuffix(form, "s")]
	})
	return append(forms, word)
}

// declensions gives some singulars with their diminutives, and the plurals of both.
func declensions(bases []string) (forms []string) {
	for _, base := range bases {
		for _, form := range append(diminutives(base), base) {
			forms = append(append(forms, form), plurals(form)...)
		}
	}
	return slices.DeleteFunc(forms, func(form string) bool { return functionWords[form] || uninflected[form] })
}

func singularAndPlural(word string) (forms []string) {
	if functionWords[word] || uninflected[word] {
		return []string{word}
	}
	for _, base := range singulars(word) {
		forms = append(append(forms, base), plurals(base)...)
	}
	slices.Sort(forms)
	return slices.DeleteFunc(slices.Compact(forms), func(form string) bool { return functionWords[form] || uninflected[form] })
}

// pluralInAes has the words in -ão that end in -ães. The rule would give mães for mão.
var pluralInAes = setOf(`pao cao alemao capitao tabeliao escrivao guardiao catalao charlatao`)

func plurals(word string) []string {
	if len(word) < 2 {
		return nil
	}
	stem, last := word[:len(word)-1], word[len(word)-1]
	switch {
	case pluralInAes[word]:
		return []string{stem + "es"}
	case strings.HasSuffix(word, "ao"):
		return []string{word[:len(word)-2] + "oes", word + "s"}
	case strings.HasSuffix(word, "il"): // fuzis, fáceis, e-mails
		return []string{stem + "s", word[:len(word)-2] + "eis", word + "s"}
	case last == 'l':
		return []string{stem + "is", word + "s"}
	case last == 'm':
		return []string{stem + "ns"}
	case last == 'r':
		return []string{word + "es", word + "s"}
	case last == 'z', last == 's':
		return []string{word + "es"}
	}
	return []string{word + "s"}
}

// singulars lists a word and all of which it could be the plural.
func singulars(word string) []string {
	found := []string{word}
	for _, rule := range [...]struct{ plural, singular string }{
		{"s", ""}, {"es", ""}, {"oes", "ao"}, {"aes", "ao"}, {"ns", "m"}, {"is", "l"}, {"is", "il"}, {"eis", "il"},
	} {
		stem, ok := strings.CutSuffix(word, rule.plural)
		if base := stem + rule.singular; ok && stem != "" && !functionWords[base] && slices.Contains(plurals(base), word) {
			found = append(found, base)
		}
	}
	return found
}

var genderPairs = map[string]string{"juiz": "juiza", "juiza": "juiz", "fregues": "freguesa", "ingles": "inglesa", "portugues": "portuguesa"}

func otherGender(word string) []string {
	if other := genderPairs[word]; other != "" {
		return []string{other}
	}
	for _, rule := range [...]struct{ from, to string }{{"ora", "or"}, {"or", "ora"}, {"esa", "es"}, {"io", "ia"}, {"ia", "io"}, {"o", "a"}, {"a", "o"}} {
		if stem, ok := strings.CutSuffix(word, rule.from); ok && len(stem) >= 3 && !isVowel(stem[len(stem)-1]) {
			return []string{stem + rule.to}
		}
	}
	return nil
}

func isVowel(letter byte) bool { return strings.IndexByte("aeiou", letter) >= 0 }

func diminutives(word string) []string {
	if len(word) < 2 {
		return nil
	}
	stem, last := word[:len(word)-1], word[len(word)-1]
	endings := []string{"inho", "inha"}
	switch {
	case last == 'a':
		endings = endings[1:]
	case last == 'o' && !strings.HasSuffix(word, "ao") && word != "foto" && word != "moto":
		endings = endings[:1]
	}
	stems := []string{word + "z"}
	switch {
	case last == 'm':
		stems = []string{stem + "nz"}
	case strings.HasSuffix(word, "ao"): // pãezinhos comes from pães
		stems = append(stems, strings.TrimSuffix(plurals(word)[0], "s")+"z")
	case !isVowel(last):
		stems = append(stems, word)
	case len(stem) < 3:
	case strings.HasSuffix(stem, "c"): // faquinha, and pedacinho, whose ç the index has lost
		stems = append(stems, stem, stem[:len(stem)-1]+"qu")
	case strings.HasSuffix(stem, "g"):
		stems = append(stems, stem+"u")
	default:
		stems = append(stems, stem)
	}
	return slices.DeleteFunc(attach(stems, endings), func(form string) bool { return notDiminutive[form] })
}

// undiminished lists the words of which one could be the diminutive.
func undiminished(word string) []string {
	if !strings.HasSuffix(word, "inho") && !strings.HasSuffix(word, "inha") {
		return nil
	}
	stem := word[:len(word)-len("inho")]
	stems := []string{stem, strings.TrimSuffix(stem, "z"), strings.TrimSuffix(stem, "u")}
	for from, to := range map[string]string{"qu": "c", "nz": "m", "aez": "ao", "oez": "ao"} {
		if start, ok := strings.CutSuffix(stem, from); ok {
			stems = append(stems, start+to)
		}
	}
	return slices.DeleteFunc(attach(stems, []string{"", "o", "a", "e"}), func(base string) bool { return !slices.Contains(diminutives(base), word) })
}

// attach gives each stem with each ending.
func attach(stems, endings []string) (words []string) {
	for _, stem := range stems {
		for _, ending := range endings {
			words = append(words, stem+ending)
		}
	}
	return words
}

// expressionForms gives several words with the first and the last each in the singular and the plural.
func expressionForms(words []string) (all []string) {
	if len(words) < 2 {
		return nil
	}
	for _, first := range singularAndPlural(words[0]) {
		for _, last := range singularAndPlural(words[len(words)-1]) {
			all = append(all, strings.Join(slices.Concat([]string{first}, words[1:len(words)-1], []string{last}), " "))
		}
	}
	return all
}
