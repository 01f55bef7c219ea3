package whatsapp

import "go.mau.fi/whatsmeow/appstate"

// loadAppState fetches the address book, unless this link has it, and stores it.
func (s *Session) loadAppState() {
	// On a new link this fails for want of the phone's key, whose arrival starts the fetch again.
	for _, name := range []appstate.WAPatchName{appstate.WAPatchCriticalBlock, appstate.WAPatchCriticalUnblockLow} {
		if err := s.client.FetchAppState(s.ctx, name, false, true); err != nil {
			s.note("the address book was not fetched", err)
			return
		}
	}
	s.loadContacts()
}

// synced follows a full sync of app state, which raises no event for each item in it.
func (s *Session) synced(name appstate.WAPatchName) {
	switch name {
	case appstate.WAPatchCriticalBlock:
		s.stayUnseen()
	case appstate.WAPatchCriticalUnblockLow:
		s.loadContacts()
	default:
	}
}

func (s *Session) loadContacts() {
	if s.store(s.reader.Contacts(s.ctx)) {
		s.directory.contacts.Store(true)
	}
}
