package sandbox

import "fmt"

// Line is one entry for Seed: the first of its fields that is set.
type Line struct {
	Contact *Contact
	Group   *Group
	Channel *Channel
	Change  *GroupChange // leaves a stub in history
	Message
}

// Seed puts lines on the phone and sends nothing live, except changes to the address book.
// What is seeded before pairing comes in the first sync; the rest stays on the phone until the
// client asks for it, or until PushHistory or Redeliver. Lines before a bad one stay.
func (s *Server) Seed(lines ...Line) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.publishContacts()
	for i, line := range lines {
		var err error
		switch {
		case line.Contact != nil:
			_, err = s.addContact(*line.Contact)
		case line.Group != nil:
			_, err = s.addGroup(*line.Group)
		case line.Channel != nil:
			_, err = s.addChannel(*line.Channel)
		case line.Change != nil:
			_, err = s.changeGroup(*line.Change)
		default:
			_, err = s.store(line.Message)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return nil
}
