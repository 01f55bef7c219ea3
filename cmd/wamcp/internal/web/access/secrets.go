package access

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"wamcp/domain"
)

// newSecret returns 260 random bits as letters and digits.
func newSecret() string { return rand.Text() + rand.Text() }

// Hash is what is stored of a random secret.
type Hash string

// HashOf needs no salt or stretching, since the secrets cannot be guessed.
func HashOf(secret string) Hash {
	sum := sha256.Sum256([]byte(secret))
	return Hash(hex.EncodeToString(sum[:]))
}

func (h Hash) Matches(secret string) bool {
	return subtle.ConstantTimeCompare([]byte(h), []byte(HashOf(secret))) == 1
}

// The length of a password, in characters.
const (
	MinPassword = 12
	maxPassword = 256
)

// Password is the owner's password, hashed with Argon2id.
type Password struct {
	Salt string `json:"salt"`
	Hash []byte `json:"argon2id"`
}

// SetPassword replaces the password, and ends the logins and links that exist.
func (s *Store) SetPassword(ctx context.Context, text string) error {
	length := utf8.RuneCountInString(text)
	if length < MinPassword || length > maxPassword || !utf8.ValidString(text) {
		return domain.Errorf(domain.InvalidRequest, "a password has from %d to %d characters, in UTF-8", MinPassword, maxPassword).
			WithHint("Nothing was changed. Four or five unrelated words make a good one.")
	}
	salt := rand.Text()
	password := &Password{salt, stretch(text, salt)}
	return s.Update(ctx, func(state *State) error {
		state.Password = password
		state.Key = newSecret()
		return nil
	})
}

func (p *Password) Matches(text string) bool {
	return subtle.ConstantTimeCompare(p.Hash, stretch(text, p.Salt)) == 1
}

// stretch uses OWASP's parameters; changing them needs a new format version.
// It normalises the text, since keyboards differ in how they compose accents.
func stretch(text, salt string) []byte {
	return argon2.IDKey([]byte(norm.NFC.String(text)), []byte(salt), 2, 19<<10, 1, 32)
}

// Sign returns a pass that proves access to subject until it expires.
// It is short, since a model may have to copy it, and safe in a path or cookie.
func (s *State) Sign(subject string, expires time.Time) (pass string) {
	until := strconv.FormatInt(expires.Unix(), 36)
	mac := hmac.New(sha256.New, []byte(s.Key))
	mac.Write([]byte(until + " " + subject))
	return until + "-" + hex.EncodeToString(mac.Sum(nil)[:16])
}

// Verify reports whether [State.Sign] gave pass for subject, and it has not expired.
func (s *State) Verify(subject, pass string, now time.Time) bool {
	until, _, _ := strings.Cut(pass, "-")
	seconds, err := strconv.ParseInt(until, 36, 64)
	expires := time.Unix(seconds, 0)
	return err == nil && hmac.Equal([]byte(pass), []byte(s.Sign(subject, expires))) && now.Before(expires)
}
