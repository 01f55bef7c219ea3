package chatfile

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"wamcp/domain"
	"wamcp/domain/service/importer/source"
	"wamcp/domain/text"
)

// A long name holds ": ", as "Loja: Centro" does. Its head is the part before that, and its tail the rest.
// One line cannot tell it from a text that starts "Obs: ", so the whole file decides.
const nameSeparator = ": "

// Bounds on what is remembered as a possible tail.
const (
	maxTailBytes = 80
	maxTailWords = 6
	maxTails     = 32
)

// minLowerTails is how often a tail in lower case, which is more like the start of a text, must recur.
const minLowerTails = 3

// honorifics are heads that are nobody's whole name. Like openers, they are spelt by [letters].
var honorifics = strings.Fields("dr dra sr sra srta prof profa eng adv pe pr mr mrs ms lic")

// openers are words with which people start a text.
var openers = strings.Fields(`obs observacao ps nota aviso atencao importante urgente lembrete re res ref assunto pergunta resposta duvida dica
	correcao ex exemplo pauta resumo segue pix chave valor total preco pedido endereco local data horario link codigo senha cpf cnpj nome tel telefone email
	note nb fyi btw reminder update edit todo question answer important warning subject address code password ojo pd pregunta recordatorio`)

// letters keeps of a name what a file's name does too.
func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text.Fold(name))
}

// headUse is how the lines of one head go on.
type headUse struct {
	// alone is set once a line has no tail, so that the head is somebody's whole name.
	alone bool
	// tails counts the lines by their tails.
	tails map[string]int
	// notices has the lines without a tail that read as notices, as "Loja: Centro saiu" does.
	notices []string
}

// longNameSurvey finds the long names among records that were cut at their first colon.
type longNameSurvey struct {
	// title is the [letters] of the chat's name, and stated has the names that the user gave.
	title         string
	stated, known []string
	heads         map[*label]*headUse
	// proven names stand whatever their heads' other lines are, and likely ones unless the head is a whole name too.
	proven, likely map[string]bool
}

func newLongNameSurvey(chatName string, opts source.Options) *longNameSurvey {
	return &longNameSurvey{
		title: letters(chatName), stated: opts.StatedNames, known: opts.KnownNames,
		heads: map[*label]*headUse{}, proven: map[string]bool{}, likely: map[string]bool{},
	}
}

func (s *longNameSurvey) add(r record) {
	if r.label == nil {
		s.addMember(r.body)
		return
	}
	use := s.heads[r.label]
	if use == nil {
		use = &headUse{}
		s.heads[r.label] = use
	}
	line, _, _ := strings.Cut(r.body[:min(len(r.body), maxTailBytes)], "\n")
	tail, _, ok := strings.Cut(line+" ", nameSeparator)
	if !ok || !mayBeTail(tail) {
		if !use.alone && r.timestamp.frame == dashFrame && len(use.notices) < maxTails && findNotice(r.body).words != nil {
			use.notices = append(use.notices, cleanName(r.body))
		} else {
			use.alone = true
		}
		return
	}
	after := strings.TrimPrefix(r.body[len(tail)+len(":"):], " ")
	tail = cleanName(tail)
	s.prove(r, tail, after)
	if use.alone {
		return
	}
	if use.tails == nil {
		use.tails = map[string]int{}
	}
	use.tails[strings.Clone(tail)]++
	use.alone = len(use.tails) > maxTails
}

// addMember takes the long name from a notice such as "Ana adicionou Zé: pedreiro".
func (s *longNameSurvey) addMember(notice string) {
	if !strings.Contains(notice, nameSeparator) || len(s.proven)+len(s.likely) >= MaxSenders {
		return
	}
	for _, verb := range memberVerbs {
		if _, name, found := strings.Cut(notice, verb); found {
			s.likely[strings.Clone(cleanName(name))] = true
			return
		}
	}
}

func mayBeTail(text string) bool {
	if trim(text) == "" || strings.HasPrefix(text, systemMark) || strings.ContainsAny(text, "<[*?") || strings.Contains(text, "://") {
		return false
	}
	var scratch parsedEntry
	_, isLocation := scratch.match(locationMarkers, text)
	_, isEvent := scratch.match(eventMarkers, text)
	_, isPoll := scratch.match(pollMarkers, text+":")
	return !isLocation && !isEvent && !isPoll
}

// prove looks for what one line can show of a name: the user's word, the title of the file, or words of WhatsApp's own right after it.
func (s *longNameSurvey) prove(r record, tail, after string) {
	name := r.label.name + nameSeparator + tail
	if s.proven[name] || len(s.proven)+len(s.likely) >= MaxSenders {
		return
	}
	// The name may have yet another colon.
	more, _, hasMore := strings.Cut(after[:min(len(after), maxTailBytes)], nameSeparator)
	switch longer := name + nameSeparator + cleanName(more); {
	case hasMore && letters(more) != "" && s.isGiven(longer):
		s.proven[longer] = true
	case letters(tail) != "" && s.isGiven(name):
		s.proven[name] = true
	case !startsEntryBody(after, r.timestamp.frame == dashFrame) || slices.Contains(openers, letters(tail)):
	case strings.HasPrefix(after, systemMark) && !startsLower(tail):
		s.proven[name] = true
	default:
		s.likely[name] = true // anybody can type "<Mídia oculta>"
	}
}

func (s *longNameSurvey) isGiven(name string) bool {
	if s.title == "" && len(s.stated) == 0 {
		return false
	}
	name = letters(name)
	return name == s.title || slices.ContainsFunc(s.stated, func(stated string) bool { return letters(stated) == name })
}

// startsEntryBody reports whether text is words of WhatsApp's that nothing typed can come before.
func startsEntryBody(text string, android bool) bool {
	marked := strings.HasPrefix(text, systemMark)
	if !marked && !android {
		return false
	}
	var e parsedEntry
	e.readBody(text, writing{android: android, marked: marked})
	switch {
	case android:
		return e.Details.Media != nil && (e.Attachment == "" && e.Text == "" || marked || isAndroidName(e.Attachment))
	case e.Details.Media != nil:
		// iOS puts a caption before the marker, and these have none.
		return e.Type == domain.AudioMessage || e.Type == domain.StickerMessage
	case e.Type != domain.TextMessage || e.Deleted:
		return e.Type != domain.UnsupportedMessage || e.Missing || e.Details.ViewOnce
	}
	notice := findNotice(text)
	return notice.words != nil && !notice.ambiguous
}

// names returns the long names, and those of them that rest only on how often they recur.
func (s *longNameSurvey) names() (all, guessed []string) {
	for name := range s.proven {
		all = append(all, name)
	}
	isDirect := false
	for head := range s.heads {
		isDirect = isDirect || s.title != "" && letters(head.name) == s.title
	}
	for head, use := range s.heads {
		if use.alone || !use.hasOnlyNoticesOfTails() {
			continue
		}
		isHonorific := slices.Contains(honorifics, letters(head.name))
		// Each tail is another person, and a direct chat has only two.
		recurs := use.recurs() && !s.isGiven(head.name) && (len(use.tails) == 1 || !isDirect)
		for tail := range use.tails {
			switch name := head.name + nameSeparator + tail; {
			case s.proven[name], slices.ContainsFunc(all, func(longer string) bool { return strings.HasPrefix(longer, name+nameSeparator) }):
			case s.likely[name], slices.Contains(s.known, name), isHonorific && !slices.Contains(openers, letters(tail)):
				all = append(all, name)
			case recurs:
				all, guessed = append(all, name), append(guessed, name)
			}
		}
	}
	slices.Sort(guessed)
	return all, guessed
}

func (u *headUse) hasOnlyNoticesOfTails() bool {
	return !slices.ContainsFunc(u.notices, func(notice string) bool {
		for tail := range u.tails {
			if strings.HasPrefix(notice, tail+" ") {
				return false
			}
		}
		return true
	})
}

// recurs reports whether all the tails look like names, and come twice each on average.
func (u *headUse) recurs() bool {
	lines := len(u.notices)
	for tail, count := range u.tails {
		if startsLower(tail) && count < minLowerTails || len(strings.Fields(tail)) > maxTailWords || slices.Contains(openers, letters(tail)) {
			return false
		}
		lines += count
	}
	return lines >= 2*len(u.tails)
}

// longNames has the long names of a file by their heads, each list with the longest first.
type longNames map[string][]string

func indexLongNames(names []string) longNames {
	index := longNames{}
	slices.SortFunc(names, func(a, b string) int { return len(b) - len(a) })
	for _, name := range names {
		head := source.Head(name)
		index[head] = append(index[head], name)
	}
	return index
}

// cut takes a line that was cut at its first colon, and moves the cut to the end of a long name.
// A line that has such a name and no colon after it is a notice.
func (n longNames) cut(before, body string) (name, rest string, isNotice bool) {
	head := cleanName(before)
	for _, name := range n[head] {
		parts := strings.SplitN(body+" ", nameSeparator, strings.Count(name, nameSeparator)+1)
		last := len(parts) - 1
		if head+nameSeparator+cleanName(strings.Join(parts[:last], nameSeparator)) == name {
			return name, strings.TrimSuffix(parts[last], " "), false
		}
	}
	// "Loja: Centro saiu", "Ana adicionou Loja: Centro".
	for words, more := head, true; more; _, words, more = strings.Cut(words, " ") {
		for _, name := range n[words] {
			line := words + nameSeparator + cleanName(body)
			if strings.HasPrefix(line, name) && findNotice(head+nameSeparator+cleanName(body)).words != nil {
				return "", "", true
			}
		}
	}
	return before, body, false
}

// spell gives back its colon to a name that was part of a file's.
func (n longNames) spell(title string) string {
	for _, head := range slices.Sorted(maps.Keys(n)) {
		if i := slices.IndexFunc(n[head], func(name string) bool { return letters(name) == letters(title) }); i >= 0 && letters(title) != "" {
			return n[head][i]
		}
	}
	return title
}
