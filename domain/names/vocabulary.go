package names

import (
	_ "embed"
	"strings"
	"sync"
)

//go:embed vocabulary.txt
var vocabularyFile string

// role is what a title or a word of kinship says of a person. Other words have the zero role.
type role struct {
	// name is the same for all the words of a role, in both genders.
	name   string
	gender gender
	kin    bool
}

type gender int8

const (
	either gender = iota
	male
	female
)

func (g gender) differsFrom(other gender) bool { return g != either && other != either && g != other }

// The roles that have rules of their own.
const (
	mister      = "senhor"
	doctor      = "doutor"
	mother      = "mae"
	father      = "pai"
	grandparent = "avo"
)

// excludes reports whether somebody who is addressed by one title is unlikely to be saved under the other.
func (r role) excludes(other role) bool {
	isDoctor := func(r role) bool { return r.name == doctor || vocabulary().sets["doctors"][r.name] }
	switch {
	case r.gender.differsFrom(other.gender):
		return true
	case r.name == mister || other.name == mister:
		return false
	}
	return r.name != other.name && (!isDoctor(r) || !isDoctor(other))
}

// words is vocabulary.txt, which explains its sections.
type words struct {
	roles         map[string]role
	abbreviations map[string][]string
	// nicknames and spellings hold sounds.
	nicknames map[string][]string
	spellings map[string]string
	sets      map[string]map[string]bool
}

var vocabulary = sync.OnceValue(func() *words {
	v := &words{map[string]role{}, map[string][]string{}, map[string][]string{}, map[string]string{}, map[string]map[string]bool{}}
	var section string
	for line := range strings.Lines(vocabularyFile) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			section = strings.Trim(line, "[]")
			v.sets[section] = map[string]bool{}
		default:
			for entry := range strings.SplitSeq(line, ";") {
				v.add(section, entry)
			}
		}
	}
	return v
})

func (v *words) add(section, entry string) {
	all := strings.Fields(entry)
	switch section {
	case "titles", "kinship":
		for g, column := range strings.Split(entry, "|") {
			for text := range strings.FieldsSeq(column) {
				v.roles[text] = role{strings.Fields(strings.ReplaceAll(entry, "|", " "))[0], [...]gender{male, female, either}[g], section == "kinship"}
			}
		}
	case "abbreviations":
		for _, short := range all[1:] {
			v.abbreviations[short] = append(v.abbreviations[short], all[0])
		}
	case "nicknames":
		for _, nickname := range all[1:] {
			v.nicknames[soundOf(nickname)] = append(v.nicknames[soundOf(nickname)], soundOf(all[0]))
		}
	case "spellings":
		for _, spelling := range all {
			v.spellings[soundOf(spelling)] = all[0]
		}
	default:
		for _, text := range all {
			v.sets[section][text] = true
		}
	}
}

// isAmong reports whether a word is in one of the sections that are plain lists.
func isAmong(section string, w word) bool { return vocabulary().sets[section][w.text] }
