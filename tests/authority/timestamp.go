package authority

import (
	"bytes"
	"crypto"
	"fmt"
	"io"
	"math/big"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	rfc3161 "github.com/digitorus/timestamp"

	"wamcp/tests/need"
)

// Answer is how a [TimestampServer] answers.
type Answer string

// The right answer, and the wrong ones.
const (
	Rightly          Answer = ""
	HangsUp          Answer = "hangs up"
	Never            Answer = "never"
	WithHTML         Answer = "with HTML"
	WithTooMuch      Answer = "with too much"
	Unauthorized     Answer = "401"
	Unavailable      Answer = "503"
	Refusal          Answer = "a refusal"
	AnotherHash      Answer = "another hash"
	AnotherAlgorithm Answer = "another algorithm"
	AnotherNonce     Answer = "another nonce"
	NoNonce          Answer = "no nonce"
	NoCertificate    Answer = "no certificate"
	BrokenSignature  Answer = "a broken signature"
)

// Received is a request that a [TimestampServer] got.
type Received struct {
	Header http.Header
	Body   []byte
}

// TimestampServer is an RFC 3161 authority on loopback. OpenSSL makes its replies, as [Stamper], so they owe nothing to our code.
type TimestampServer struct {
	URL string

	tb              testing.TB
	openssl, config string

	// mu also keeps two runs of OpenSSL from sharing the file of serial numbers.
	mu       sync.Mutex
	answers  []Answer
	received []Received
}

const timestampConfig = `[tsa]
default_tsa = invented
[invented]
serial = %q
signer_cert = %q
signer_key = %q
certs = %q
signer_digest = sha256
ess_cert_id_alg = sha256
default_policy = 2.999.1
digests = sha256, sha512
accuracy = secs:1
`

// NewTimestampServer starts an authority that answers rightly, until the test ends.
func NewTimestampServer(tb testing.TB) *TimestampServer {
	tb.Helper()
	s := &TimestampServer{tb: tb, openssl: need.Program(tb, "openssl"), answers: []Answer{Rightly}}
	config := fmt.Sprintf(timestampConfig, filepath.Join(tb.TempDir(), "serial"),
		Stamper().WriteCertificate(tb), Stamper().WriteKey(tb), Intermediate().WriteCertificate(tb))
	s.config = write(tb, "tsa.cnf", []byte(config))
	server := httptest.NewServer(s)
	tb.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Answers sets how the next requests are answered, in turn. The last holds from then on.
func (s *TimestampServer) Answers(first Answer, then ...Answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answers = append([]Answer{first}, then...)
}

// Received returns the requests so far.
func (s *TimestampServer) Received() []Received {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.received)
}

func (s *TimestampServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	switch answer := s.record(Received{r.Header, body}); answer {
	case HangsUp:
		panic(http.ErrAbortHandler)
	case Never:
		<-r.Context().Done()
	case WithHTML:
		fmt.Fprint(w, "<!doctype html><title>Em manutenção</title>")
	case WithTooMuch:
		_, _ = w.Write(make([]byte, 4<<20)) // the client stops reading
	case Unauthorized:
		w.WriteHeader(http.StatusUnauthorized)
	case Unavailable:
		w.WriteHeader(http.StatusServiceUnavailable)
	default:
		reply, err := s.reply(body, answer)
		if err != nil {
			s.tb.Errorf("the timestamp authority: %v", err)
		}
		w.Header().Set("Content-Type", "application/timestamp-reply")
		_, _ = w.Write(reply) // the client may have gone
	}
}

// record notes a request, and returns how to answer it.
func (s *TimestampServer) record(request Received) Answer {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.received = append(s.received, request)
	answer := s.answers[0]
	if len(s.answers) > 1 {
		s.answers = s.answers[1:]
	}
	return answer
}

func (s *TimestampServer) reply(query []byte, answer Answer) (reply []byte, err error) {
	if answer != Rightly {
		if query, err = alter(query, answer); err != nil {
			return nil, err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var said bytes.Buffer
	command := exec.Command(s.openssl, "ts", "-reply", "-config", s.config, "-queryfile", "/dev/stdin")
	command.Stdin = bytes.NewReader(query)
	command.Stderr = &said
	if reply, err = command.Output(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, &said)
	}
	if answer == BrokenSignature {
		reply[len(reply)-1] ^= 1
	}
	return reply, nil
}

// alter returns the query to which the right reply is a wrong answer to this one.
func alter(query []byte, answer Answer) ([]byte, error) {
	request, err := rfc3161.ParseRequest(query)
	if err != nil {
		return nil, err
	}
	switch answer {
	case Refusal:
		request.TSAPolicyOID = []int{2, 999, 2}
	case AnotherHash:
		request.HashedMessage = make([]byte, crypto.SHA256.Size())
	case AnotherAlgorithm:
		request.HashAlgorithm = crypto.SHA512
		request.HashedMessage = slices.Repeat(request.HashedMessage, 2)
	case AnotherNonce:
		request.Nonce.Add(request.Nonce, big.NewInt(1))
	case NoNonce:
		request.Nonce = nil
	case NoCertificate:
		request.Certificates = false
	}
	return request.Marshal()
}
