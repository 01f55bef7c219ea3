// Package domain is wamcp's vocabulary. It imports no other package of this module.
package domain

import (
	"crypto/rand"
	"strings"
)

// Opaque identifiers: a prefix, an underscore and characters of [IDAlphabet].
// They reveal nothing about what they name and never change.
type (
	ChatID    string
	PersonID  string
	MessageID string
	ActionID  string
	JobID     string
	ExportID  string
	UploadID  string
)

// IDAlphabet is Crockford's base 32, which leaves out letters that look alike.
const IDAlphabet = "0123456789abcdefghjkmnpqrstvwxyz"

type ID interface {
	~string
	Prefix() string
}

func (ChatID) Prefix() string    { return "c_" }
func (PersonID) Prefix() string  { return "p_" }
func (MessageID) Prefix() string { return "m_" }
func (ActionID) Prefix() string  { return "a_" }
func (JobID) Prefix() string     { return "j_" }
func (ExportID) Prefix() string  { return "e_" }
func (UploadID) Prefix() string  { return "u_" }

// NewID returns a random identifier of 50 bits.
func NewID[T ID]() T {
	body := make([]byte, 10)
	_, _ = rand.Read(body) // documented never to fail
	for i, b := range body {
		body[i] = IDAlphabet[b%32]
	}
	var id T
	return T(id.Prefix() + string(body))
}

// IsID reports whether id is well formed. Such an ID is safe as a file name.
func IsID[T ID](id T) bool {
	body, ok := strings.CutPrefix(string(id), id.Prefix())
	outside := func(r rune) bool { return (r < '0' || r > '9') && (r < 'a' || r > 'z') }
	return ok && body != "" && len(body) <= 64 && !strings.ContainsFunc(body, outside)
}

// CopyID is the remedy for a malformed ID.
const CopyID RemedyKind = "copy_id"

// CheckID refuses a malformed id, without repeating it.
func CheckID[T ID](id T) error {
	if IsID(id) {
		return nil
	}
	return Errorf(InvalidRequest, "that is not an ID of the form %sxxxxxxxxxx", id.Prefix()).WithRemedy(CopyID)
}

// Person is the ID of whom a direct chat is with.
func (id ChatID) Person() PersonID {
	return PersonID(PersonID("").Prefix() + strings.TrimPrefix(string(id), id.Prefix()))
}
