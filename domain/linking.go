package domain

import (
	"context"
	"errors"
)

// Pairing has the callbacks that take a person through linking a device. No two of its functions run at once,
// and those with a context must return when it ends.
type Pairing struct {
	// Phone, in E.164, asks for a code to type on that phone instead of QR codes.
	Phone string
	// Show receives each QR code in the place of the last, or the one code to type.
	Show func(code string)
	// Renewed, if set, is called before a QR code that replaces one which WhatsApp has withdrawn.
	// A phone that scanned the old one has to scan again.
	Renewed func()
	// Warn, if set, is given advice about something that does not stop the linking.
	Warn func(Advice)

	// Passkey has the person run a script in a tab of WhatsApp Web, the only site at which a browser
	// uses the account's passkey. It passes each answer of theirs to accept, until that returns nil.
	// Without it, an account that demands a passkey is not linked.
	Passkey func(ctx context.Context, script string, accept func(answer string) error) error
	// Compare asks whether the phone shows the same code. It is needed along with Passkey.
	Compare func(ctx context.Context, code string) (same bool, err error)
}

// LinkCause is a way in which linking fails.
type LinkCause string

// The causes that have a fix of their own.
const (
	LinkExpired        LinkCause = "expired"
	LinkDropped        LinkCause = "dropped"
	LinkPasskey        LinkCause = "passkey"
	LinkOtherAccount   LinkCause = "other_account"
	LinkVersionRefused LinkCause = "version"
)

type LinkError struct {
	Cause LinkCause
	Err   error
}

func (e *LinkError) Error() string { return e.Err.Error() }
func (e *LinkError) Unwrap() error { return e.Err }

// LinkCauseOf is the cause of a failure to link, or "" if it has none of the known ones.
func LinkCauseOf(err error) LinkCause {
	if failure, ok := errors.AsType[*LinkError](err); ok {
		return failure.Cause
	}
	return ""
}
