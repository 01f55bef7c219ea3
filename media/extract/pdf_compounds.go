package extract

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// isOwnHyphen reports whether the hyphen between two parts of a word belongs to its spelling. known has the text's other words, which come before any rule.
func isOwnHyphen(left, right string, known map[string]bool) bool {
	lower := strings.ToLower(left + "-" + right)
	switch whole := strings.ToLower(left + right); {
	case known[lower] != known[whole]:
		return known[lower]
	case unicode.IsLower(lastRune(left)) && unicode.IsUpper(firstRune(right)): // Ji-Paraná
		return true
	case utf8.RuneCountInString(left) > 1 && unicode.IsUpper(lastRune(left)) && unicode.IsLower(firstRune(right)): // NF-e
		return true
	}
	// The rules see the break as "|", and the word's other hyphens as they are.
	broken := strings.ToLower(left + "|" + right)
	return ownHyphens().MatchString(broken) && !onlyBreaks().MatchString(broken)
}

// wordRules compiles, when it is first needed, patterns that each match from the start of a word or of one of its parts.
func wordRules(patterns ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|-)(?:` + strings.Join(patterns, "|") + `)`)
	})
}

const (
	pronoun = `(?:se|lhes?|l[oa]s?|me|te|nos)`
	future  = `(?:ão|ás|ias?|iam|ei|emos|íamos)`
	// noAccent is the start of a verb. A noun such as "hipótese" has an accent there.
	noAccent = `[a-zç]`
)

// ownHyphens matches the Portuguese words that are spelt with a hyphen at "|".
var ownHyphens = wordRules(
	// No syllable is a lone letter at a word's end, or lacks a vowel: ama-o, OAB-SP.
	`\pL+\|(?:\pL|[b-df-hj-np-tv-xz]+)$`, `[b-df-hj-np-tv-xz]+\|`,

	// A verb and its pronoun.
	`\pL+\|lhes?$`, `\pL*[áêíô]\|l[oa]s?$`,
	noAccent+`{2,}(?:[aeuzmráê]|ndo|ão|õe)\|se$`, `(?:dá|vê|lê|há)\|(?:se|me|nos)$`,
	noAccent+`+(?:ar|ou|ei|am|ndo)\|(?:me|nos)$`, noAccent+`+(?:ou|am|ndo)\|n?[oa]s?$`,
	`\pL+\|`+pronoun+`-(?:á|`+future+`)$`, pronoun+`\|`+future+`$`,

	// Prefixes. Inside a word an x is followed only by c, p or t.
	`(?:vice|recém|além|aquém|pós|pré|grão|grã|bem)\|`, `pró\|(?:labore|reitor|forma)`, `ex\|[^cpt]`,
	`ex\|(?:c[ôo]njug|compan|conviv|cond[ôo]m|consel|coleg|colab|coord|cunhad|client|chef|candid|presid|prefeit|propriet|patr[ãoõ]|parceir|profess|procur|titular|tesour|trabalh)`,
	`(?:anti|semi|multi|mini)\|[ih]`, `(?:micro|macro|auto|pseudo)\|[oh]`, `(?:contra|infra|extra|ultra|supra|intra)\|[ah]`, `(?:super|hiper|sobre|sub)\|h`,

	// Compounds.
	`(?:segunda|terça|quarta|quinta|sexta)s?\|feira`, `guardas?\|(?:chuva|roupa|sol|sói|costa|volume|corpo|civi|noturn|móve|vida)`,
	`portas?\|(?:mala|voz|luva|retrato|copo|treco)`, `para\|(?:choque|brisa|lama|raio)`, `(?:meio|meia)s?\|(?:dia|noite|fio|irmã|entrada|termo)`,
	`mal\|(?:estar|entend|humor|educ|intenc)`, `(?:má|boa)s?\|(?:fé|vinda)`, `maus\|trato`, `sem\|(?:teto|terra|número)`, `e\|(?:mail|commerce|book|social)`,
	`decretos?\|lei`, `matérias?\|prima`, `obras?\|prima`, `ar\|condicion`, `salários?\|(?:família|maternidade|base|mínimo|educação)`,
	`(?:auxílio|licença|seguro|vale)s?\|(?:doença|acidente|reclusão|creche|moradia|maternidade|paternidade|prêmio|desemprego|fiança|garantia|transporte|refeição|alimentação)`,
	`(?:data|ano|mês)\|(?:base|limite|calendário)`, `contas?\|(?:corrente|poupança|salário)`, `(?:cota|quota)s?\|parte`, `palavras?\|chave`, `queixas?\|crime`,
	`(?:sócio|sócia|diretor|diretora|procurador|procuradora|secretário|secretária|advogado|corregedor)(?:s|es)?\|(?:gera[li]|gerente|administrador|presidente|executiv)`,
	`abaixo\|assinad`, `primeir[oa]s?\|(?:ministr|dama|secretári)`, `(?:norte|sul|latino)\|american`, `(?:dia|mão|pé|fim)\|(?:a|de)-`, `\pL+-(?:a|de|do|da)\|(?:dia|obra|semana)`,
	`on\|line`, `off\|line`, `check\|(?:in|out|up|list)`, `wi\|fi`, `couve\|flor`, `beija\|flor`, `arco\|íris`, `quebra\|(?:cabeça|mola)`, `lava\|(?:louça|jato|rápido)`,
)

// onlyBreaks matches the words that [ownHyphens] would mistake.
var onlyBreaks = wordRules(
	`(?:deta|traba|parti|bata|reta|ata|humi|maravi|apare|espe|esco|reco|aco|enco|enta|espa|atrapa|aconse|asseme|comparti|orgu|mergu|embru|bri|mo|co|fa|to|o)\|lhes?$`,
	`(?:qua|fra|repou|pou|dioce|maione|discur|ver|cra|atra|cau|pau|abu|acu|recu|reu|cur|disper|conver|cateque|catar|cha|plea|relea|becau|cour|rever|par|increa|purcha|databa|the)\|se$`,
	`(?:alar|desar|char)\|me$`, `pré\|(?:dio|vi[oa])s?$`, `pós\|tum`, `abando\|n`, `rei\|nos`, `\pL+(?:ã|õ)\|[oe]$`,
)
