package importer

import (
	"fmt"
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/phone"
	"wamcp/domain/service/importer/source"
	"wamcp/domain/text"
)

// findSender returns the file's spelling of a name or number that a person typed. "" stays "".
func findSender(typed string, senders []source.Sender, ifNobody domain.RemedyKind) (string, error) {
	if typed == "" || slices.ContainsFunc(senders, func(s source.Sender) bool { return s.Name == typed }) {
		return typed, nil
	}
	bare := func(name string) string {
		if digits := phone.Digits(name); digits != "" {
			return digits
		}
		return text.Fold(strings.TrimPrefix(name, "~"))
	}
	matches := slices.DeleteFunc(slices.Clone(senders), func(s source.Sender) bool { return bare(s.Name) != bare(typed) })
	switch len(matches) {
	case 0:
		return "", refuse("%q names nobody in the file, whose senders are: %s", typed, listSenders(senders)).WithRemedy(ifNobody)
	case 1:
		return matches[0].Name, nil
	}
	return "", domain.Errorf(domain.Ambiguous, "%q may be any of: %s", typed, listSenders(matches)).WithHint("Give the name exactly as the file has it.")
}

// listSenders names those who wrote most.
func listSenders(senders []source.Sender) string {
	const most = 30
	var names []string
	for _, sender := range slices.SortedStableFunc(slices.Values(senders), func(a, b source.Sender) int { return b.Messages - a.Messages }) {
		if len(names) == most {
			names = append(names, fmt.Sprintf("and %d more", len(senders)-most))
			break
		}
		names = append(names, fmt.Sprintf("%q", sender.Name))
	}
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}
