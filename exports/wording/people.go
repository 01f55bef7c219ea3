package wording

import (
	"strings"

	"wamcp/domain"
)

// Chat says what kind of chat c is, with its number if it has one.
func (w Words) Chat(c domain.Chat) string {
	pick := w.lang.Pick
	kind := pick("conversa individual", "direct chat")
	switch c.Kind {
	case domain.GroupChat:
		kind = pick("grupo", "group")
	case domain.ChannelChat:
		kind = pick("canal", "channel")
	case domain.StatusChat:
		kind = pick("atualizações de status", "status updates")
	}
	return Join(kind, c.Phone, when(c.Imported, pick("importada de arquivo", "imported from a file")))
}

// Standing says what p is in the chat, and whose word p's name is if not the owner's.
func (w Words) Standing(p domain.Participant) string {
	pick := w.lang.Pick
	return Join(
		when(p.IsMe, pick("titular da conta", "account owner")),
		when(p.Admin, "admin"),
		when(p.Former, pick("não participa mais", "no longer a member")),
		when(p.NameSource.IsChosen() && !p.IsMe, pick("nome autodeclarado", "self-chosen name")),
		when(p.NameSource == domain.FileName, pick("nome do arquivo importado", "name from the imported file")),
	)
}

// TellingNumbers returns the numbers of those whom a name alone does not identify.
func TellingNumbers(participants []domain.Participant) map[domain.PersonID]string {
	bearers, numbers := map[string]int{}, map[domain.PersonID]string{}
	for _, p := range participants {
		bearers[strings.TrimPrefix(p.Name, domain.ChosenMark)]++
	}
	for _, p := range participants {
		trusted := p.IsMe || p.NameSource == domain.SavedName || p.NameSource == domain.NumberAsName
		if p.ID != "" && (!trusted || bearers[p.Name] > 1) {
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
	return w.Labels().Reactions + ": " + Join(groups...)
}

// Voters names those who chose a poll's option.
func Voters(option domain.PollOption) string {
	var names []string
	for _, voter := range option.Voters {
		names = append(names, voter.Name)
	}
	return strings.Join(names, ", ")
}
