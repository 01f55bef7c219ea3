package profile

// Pace is the file that remembers how often WhatsApp has been asked, and when it asked us to slow down.
func (p Profile) Pace() string { return p.path("pace.json") }
