package sandbox

import (
	"cmp"
	"slices"
)

// Privacy is the phone's privacy settings. The service leaves it to the client to follow it.
type Privacy struct {
	// Status is who sees statuses: "contacts" (the default), "blacklist" for contacts but Listed,
	// or "whitelist" for Listed alone. Any other word goes to the client as it is.
	Status  string
	Listed  []string // phone numbers
	Blocked []string // phone numbers
	// Addressing is how the lists name people: ByNumber, or by LID.
	Addressing Addressing
}

// SetPrivacy replaces the owner's privacy settings.
func (s *Server) SetPrivacy(privacy Privacy) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := s.addContacts(slices.Concat(privacy.Listed, privacy.Blocked)); err != nil {
		return err
	}
	s.privacy = privacy
	return nil
}

func (s *Server) statusPrivacy() node {
	list := el("list", attrs{"type": cmp.Or(s.privacy.Status, "contacts"), "default": "true"}, s.privacyList("user", s.privacy.Listed)...)
	return el("privacy", nil, list)
}

func (s *Server) blocklist() node {
	return el("list", attrs{"dhash": "1"}, s.privacyList("item", s.privacy.Blocked)...)
}

func (s *Server) privacyList(tag string, phones []string) (list []node) {
	for _, phone := range phones {
		list = append(list, el(tag, attrs{"jid": s.byUser[userOf(phone)].address(s.privacy.Addressing)}))
	}
	return list
}
