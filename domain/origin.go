package domain

// Origin is one way to name a message to the phone. Sender is set only in a chat of several people.
type Origin struct {
	Key
	FromMe bool
}
