package domain

import "strings"

// Stored text holds a mention as an address between two Unicode noncharacters,
// so that it can be shown under the name that the person has when it is read.
const (
	mentionOpen  = "\uFDD0"
	mentionClose = "\uFDD1"
)

// Mention is the stored form of a mention of a.
func Mention(a Address) string { return mentionOpen + string(a) + mentionClose }

var markRemover = strings.NewReplacer(mentionOpen, "\uFFFD", mentionClose, "\uFFFD")

// Plain makes outside text safe to store: valid UTF-8 in which nothing poses as a mention.
func Plain(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.Contains(text, mentionOpen) && !strings.Contains(text, mentionClose) {
		return text
	}
	return markRemover.Replace(text)
}

// ReplaceMentions puts show's answer in the place of each mention in stored text.
func ReplaceMentions(text string, show func(Address) string) string {
	if !strings.Contains(text, mentionOpen) {
		return text
	}
	parts := strings.Split(text, mentionOpen)
	for i, part := range parts[1:] {
		address, rest, _ := strings.Cut(part, mentionClose)
		parts[i+1] = show(Address(address)) + rest
	}
	return strings.Join(parts, "")
}
