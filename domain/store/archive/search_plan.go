package archive

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/search"
)

const (
	// maxTokens bounds the time and memory of one expression: the index opens each token in each of its segments.
	maxTokens = 600
	// maxPhrase bounds a phrase, for each token of which the index may pass once over all the messages that have it.
	maxPhrase = 6
	// maxPrefixPages bounds a prefix, of which the index gathers every message before it gives the first.
	maxPrefixPages = 64
	// indexedPrefix is the length of the prefixes that have lists of their own, and so need no gathering.
	indexedPrefix = 2
)

// plan is a query in the terms of the index. It can be run on any part of its scope.
type plan struct {
	*search.Query
	// scope is the selection of all pages.
	scope   selection
	lookups map[*search.Term]lookup
	// runs are the [search.Runs] of the names of the documents in scope.
	runs []string
	// all finds the messages that have the whole query.
	all matcher
	// corrected has a bit for each of Terms that was taken for a typo.
	corrected int64
	match     Match
}

// position carries the corrections, so that every page of a list reads the query as the first did.
func (p *plan) position(key int64) Position { return Position{Key: key, Tie: p.corrected} }

// lookup is an expression that finds every message with a term or a clause.
type lookup struct {
	alternatives []string
	tokens       int
	// isLoose is set if it finds others too.
	isLoose bool
}

func (l *lookup) add(expression string, tokens int) {
	if !slices.Contains(l.alternatives, expression) {
		l.alternatives, l.tokens = append(l.alternatives, expression), l.tokens+tokens
	}
}

func (l lookup) expression() string { return "(" + strings.Join(l.alternatives, " OR ") + ")" }

// plan reads the query of f, with the corrections that f.After carries. It looks into the names of so many documents.
func (r *Reader) plan(f Filter, names int) (*plan, error) {
	query, err := search.Parse(f.Query)
	if err != nil {
		return nil, err
	}
	p := &plan{Query: query, lookups: map[*search.Term]lookup{}, match: Match{IsLiteral: query.Literal != "", OpenQuote: query.OpenQuote, NoQuery: f.Query == "", query: query}}
	if len(query.Clauses) == 0 {
		return p, nil
	}
	corrected := f.After.Tie
	f.After, f.OldestFirst = Position{}, false
	if p.scope, err = r.selection(f); err != nil {
		return nil, err
	}
	r.readNames(p, names)
	r.correctTerms(p, corrected)
	r.lookUp(p, query.Terms())
	return p, nil
}

// lookUp makes the lookups of some terms, and with them p.all.
func (r *Reader) lookUp(p *plan, terms []*search.Term) {
	var forms []string
	for _, term := range terms {
		forms = slices.AppendSeq(forms, maps.Keys(term.Forms))
		if len(term.Phrases) > 1 { // most of them are guesses
			for _, phrase := range term.Phrases {
				forms = append(forms, phrase.Tokens...)
			}
		}
	}
	missing := r.missingTokens(forms)
	for _, term := range terms {
		p.lookups[term] = r.lookupOf(term, missing, p.runs)
	}
	if p.all = p.matcher(p.Clauses); p.all.expression == "" {
		r.fail(domain.Errorf(domain.TooLarge, "the query has too many words joined by OR").WithHint("Split it into several searches."))
	}
}

// nothing is an expression that no message meets: the tag of a type that there is not.
var nothing = `"` + typeTag(0xFFF) + `"`

func (r *Reader) lookupOf(term *search.Term, missing map[string]bool, runs []string) (l lookup) {
	isMissing := func(p search.Phrase) bool {
		return !p.Prefix && slices.ContainsFunc(p.Tokens, func(token string) bool { return missing[token] })
	}
	for _, form := range slices.Sorted(maps.Keys(term.Forms)) {
		if !missing[form] {
			l.add(`"`+form+`"`, 1)
		}
	}
	for _, phrase := range term.Phrases {
		if isMissing(phrase) {
			continue
		}
		expression, isLoose := r.phrase(phrase)
		l.add(`words : `+expression, min(len(phrase.Tokens), maxPhrase))
		l.isLoose = l.isLoose || isLoose
	}
	for _, lead := range term.Leads {
		if isMissing(lead) {
			continue
		}
		expression, _ := r.phrase(lead)
		l.add(expression, min(len(lead.Tokens), maxPhrase))
		l.isLoose = true
	}
	if named := inNames(term, runs); len(named) > 0 {
		l.add(documentsNamed(named))
		l.isLoose = true
	}
	if len(l.alternatives) == 0 {
		l.add(nothing, 1)
	}
	return l
}

// phrase is the expression for some tokens in a row. It cuts a long row, and a common prefix, and then finds more.
func (r *Reader) phrase(p search.Phrase) (expression string, isLoose bool) {
	tokens := slices.Clone(p.Tokens[:min(len(p.Tokens), maxPhrase)])
	if p.Scattered {
		return `("` + strings.Join(tokens, `" AND "`) + `")`, true
	}
	if isCut := len(tokens) < len(p.Tokens); isCut || !p.Prefix {
		return `"` + strings.Join(tokens, " ") + `"`, isCut
	}
	last := &tokens[len(tokens)-1]
	if letters := []rune(*last); len(letters) > indexedPrefix && r.fillsPages(*last, maxPrefixPages) {
		*last, isLoose = string(letters[:indexedPrefix]), true
	}
	return `"` + strings.Join(tokens, " ") + `"*`, isLoose
}

func (p *plan) lookupOfAny(terms []*search.Term) (joined lookup) {
	for _, term := range terms {
		l := p.lookups[term]
		joined.alternatives = append(joined.alternatives, l.alternatives...)
		joined.tokens += l.tokens
		joined.isLoose = joined.isLoose || l.isLoose
	}
	return joined
}

// matcher finds the messages that meet some clauses and have nothing that is excluded. What does not fit in maxTokens is
// checked in the texts, so no hit is lost. Its expression is empty if not even one clause fits.
func (p *plan) matcher(clauses []search.Clause) (m matcher) {
	var expressions []string
	room := maxTokens
	// Longer words are rarer, and leave less to check.
	longestFirst := func(a, b search.Clause) int { return cmp.Compare(len(b[0].Typed), len(a[0].Typed)) }
	for _, clause := range slices.SortedStableFunc(slices.Values(clauses), longestFirst) {
		l := p.lookupOfAny(clause)
		fits := l.tokens <= room
		if fits && !slices.Contains(expressions, l.expression()) {
			expressions, room = append(expressions, l.expression()), room-l.tokens
		}
		if !fits || l.isLoose {
			m.required = append(m.required, clause)
		}
	}
	if len(expressions) == 0 {
		return m
	}
	m.expression = strings.Join(expressions, " AND ")
	for _, term := range p.Excluded {
		if l := p.lookups[term]; l.isLoose || l.tokens > room {
			m.excluded = append(m.excluded, term)
		} else {
			m, room = m.except(l.expression()), room-l.tokens
		}
	}
	return m
}
