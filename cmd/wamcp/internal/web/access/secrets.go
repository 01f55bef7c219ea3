package access

import (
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

// Hash is what is stored of a random secret.
type Hash string

// HashOf needs no salt or stretching, since the secrets cannot be guessed.
func HashOf(secret string) Hash {
	sum := sha256.Sum256([]byte(secret))
	return Hash(hex.EncodeToString(sum[:]))
}

// Matches reports whether h is the hash of secret.
func (h Hash) Matches(secret string) bool {
	return subtle.ConstantTimeCompare([]byte(h), []byte(HashOf(secret))) == 1
}

// The length of a password, in characters.
const (
	MinPassword = 12
	MaxPassword = 256
)

// Password is the owner's password, hashed with Argon2id.
type Password struct {
	Salt string `json:"salt"`
	Hash []byte `json:"argon2id"`
}

// SetPassword also ends the logins and links that exist.
func (s *State) SetPassword(text string) error {
	if n := utf8.RuneCountInString(text); n < MinPassword || n > MaxPassword || !utf8.ValidString(text) {
		return domain.Errorf(domain.InvalidRequest, "a password has from %d to %d characters, in UTF-8", MinPassword, MaxPassword).
			WithHint("Nothing was changed. Four or five unrelated words make a good one.")
	}
	salt := rand.Text()
	s.Password, s.Key = &Password{salt, stretch(text, salt)}, NewSecret()
	return nil
}

// Matches reports whether text is the password.
func (p *Password) Matches(text string) bool {
	return subtle.ConstantTimeCompare(p.Hash, stretch(text, p.Salt)) == 1
}

// stretch has OWASP's parameters, which belong to the format version. Keyboards differ in how they compose accents.
func stretch(text, salt string) []byte {
	return argon2.IDKey([]byte(norm.NFC.String(text)), []byte(salt), 2, 19<<10, 1, 32)
}

// Sign returns a pass for subject. It is short, since a model may have to copy it, and safe in a path or cookie.
func (s *State) Sign(subject string, expires time.Time) (pass string) {
	until, mac := strconv.FormatInt(expires.Unix(), 36), hmac.New(sha256.New, []byte(s.Key))
	mac.Write([]byte(until + " " + subject))
	return until + "-" + hex.EncodeToString(mac.Sum(nil)[:16])
}

// Signed reports whether [State.Sign] gave pass for subject, and it has not expired.
func (s *State) Signed(subject, pass string, now time.Time) bool {
	until, _, _ := strings.Cut(pass, "-")
	seconds, err := strconv.ParseInt(until, 36, 64)
	expires := time.Unix(seconds, 0)
	return err == nil && hmac.Equal([]byte(pass), []byte(s.Sign(subject, expires))) && now.Before(expires)
}
