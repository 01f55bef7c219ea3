package domain

// PhoneKey is one way to name a message to the phone. Sender is set only in a chat of several people.
type PhoneKey struct {
	Key
	FromMe bool
}
