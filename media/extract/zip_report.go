package extract

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"wamcp/domain"
	"wamcp/domain/text"
)

// A zip's note shares an answer with its text, so it is bounded.
const (
	maxReportNames  = 2000 // bytes of names, for the files left out and again for those read
	maxReportGroups = 12
	maxReportName   = 80 // characters
)

// zipReport says which files of a zip were left out, and what the others' texts lack.
type zipReport struct{ leftOut, read fileGroups }

func (r *zipReport) leaveOut(name string, why *domain.Error) {
	reason := why.Message + "."
	if why.Code == domain.ProcessorUnavailable {
		reason = strings.TrimSpace(reason + " " + why.Hint)
	}
	r.leftOut.add(name, reason)
}

func (r *zipReport) remark(name, note string) {
	if note != "" {
		r.read.add(name, note)
	}
}

func (r *zipReport) String() string {
	return strings.Join(slices.Concat(r.leftOut.sentences("Not read"), r.read.sentences("In")), " ")
}

// fileGroups gathers files of which the same is said.
type fileGroups struct {
	groups    []fileGroup
	nameBytes int
	// others counts the files for whose group there was no room.
	others int
}

type fileGroup struct {
	said    string
	names   []string
	unnamed int
}

// add names the first file of every group, and further ones while there is room.
func (f *fileGroups) add(name, said string) {
	name = strconv.Quote(text.Excerpt(name, maxReportName))
	switch i := slices.IndexFunc(f.groups, func(g fileGroup) bool { return g.said == said }); {
	case i < 0 && len(f.groups) == maxReportGroups:
		f.others++
	case i < 0:
		f.groups = append(f.groups, fileGroup{said: said, names: []string{name}})
	case f.nameBytes+len(name) > maxReportNames:
		f.groups[i].unnamed++
	default:
		f.groups[i].names = append(f.groups[i].names, name)
		f.nameBytes += len(name)
	}
}

func (f *fileGroups) sentences(lead string) (sentences []string) {
	for _, group := range f.groups {
		names := strings.Join(group.names, ", ")
		if group.unnamed > 0 {
			names += fmt.Sprintf(" and %d more", group.unnamed)
		}
		sentences = append(sentences, fmt.Sprintf("%s %s: %s", lead, names, group.said))
	}
	if f.others > 0 {
		sentences = append(sentences, fmt.Sprintf("%s %d more files: there is no room to say what they lack.", lead, f.others))
	}
	return sentences
}
