package wording

import (
	"cmp"
	"strings"

	"wamcp/domain"
)

// Name returns name, or says that there is none.
func (w Words) Name(name string) string { return cmp.Or(name, w.tIf(name == "", "(no name)")) }

// Phone returns p's number, or says that it is not known.
func (w Words) Phone(p domain.Participant) string {
	return cmp.Or(p.Phone, w.T("number not available"))
}

// Role says what p is in the chat, and where p's name comes from unless the owner gave it.
func (w Words) Role(p domain.Participant) string {
	return Join(
		w.tIf(p.IsMe, "account owner"),
		when(p.Admin, "admin"),
		w.tIf(p.Former, "no longer a member"),
		w.tIf(p.NameSource.IsChosen() && !p.IsMe, "self-chosen name"),
		w.tIf(p.NameSource == domain.FileName, "name from the imported file"),
	)
}

// IdentifyingPhones returns the numbers of the participants whose name is self-chosen or shared.
func IdentifyingPhones(participants []domain.Participant) map[domain.PersonID]string {
	uses := map[string]int{}
	numbers := map[domain.PersonID]string{}
	for _, p := range participants {
		uses[strings.TrimPrefix(p.Name, domain.ChosenMark)]++
	}
	for _, p := range participants {
		trusted := p.IsMe || p.NameSource == domain.SavedName || p.NameSource == domain.NumberAsName || p.NameSource == domain.Pseudonym
		if p.ID != "" && (!trusted || uses[p.Name] > 1) {
			numbers[p.ID] = p.Phone
		}
	}
	return numbers
}

// Reactions lists each emoji once, with those who chose it, or is "".
func (w Words) Reactions(reactions []domain.Reaction) string {
	if len(reactions) == 0 {
		return ""
	}
	var groups []string
	senders := map[string][]string{}
	for _, r := range reactions {
		if senders[r.Emoji] == nil {
			groups = append(groups, r.Emoji)
		}
		senders[r.Emoji] = append(senders[r.Emoji], r.Sender)
	}
	for i, emoji := range groups {
		groups[i] = emoji + " " + strings.Join(senders[emoji], ", ")
	}
	return w.T("Reactions") + ": " + Join(groups...)
}

// Voters names those who chose a poll's option.
func Voters(option domain.PollOption) string {
	var names []string
	for _, voter := range option.Voters {
		names = append(names, voter.Name)
	}
	return strings.Join(names, ", ")
}
