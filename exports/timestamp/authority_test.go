package timestamp

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	rfc3161 "github.com/digitorus/timestamp"

	"wamcp/domain"
	"wamcp/domain/text"
	"wamcp/tests/authority"
)

func digestOf(content string) []byte {
	sum := sha256.Sum256([]byte(content))
	return sum[:]
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func withLogin(url string) string { return strings.Replace(url, "://", "://helena:s3gr%2Fedo@", 1) }

func TestOpenSSLAcceptsTheReplyAndOnlyAHashWasSent(t *testing.T) {
	server := authority.NewTimestampServer(t)
	digest := digestOf("um contrato inventado")
	reply, err := Authority{URL: server.URL}.Stamp(t.Context(), digest)
	if err != nil {
		t.Fatal(err)
	}
	if !reply.Valid || reply.Trusted || reply.Authority != authority.StamperName || time.Since(reply.Time).Abs() > time.Hour {
		t.Errorf("got %+v", reply.Check)
	}
	for _, saved := range []struct {
		der   []byte
		flags []string
	}{{reply.DER, nil}, {reply.Token, []string{"-token_in"}}} {
		path := filepath.Join(t.TempDir(), "reply")
		if err := os.WriteFile(path, saved.der, 0o600); err != nil {
			t.Fatal(err)
		}
		args := []string{"ts", "-verify", "-digest", hex.EncodeToString(digest), "-in", path, "-CAfile", authority.Root().WriteCertificate(t)}
		if said, err := exec.Command("openssl", append(args, saved.flags...)...).CombinedOutput(); err != nil {
			t.Errorf("openssl %v: %v: %s", saved.flags, err, said)
		}
	}

	sent := server.Received()[0]
	query := must(rfc3161.ParseRequest(sent.Body))
	bare := must((&rfc3161.Request{HashAlgorithm: query.HashAlgorithm, HashedMessage: digest, Nonce: query.Nonce, Certificates: true}).Marshal())
	if query.Nonce == nil || !bytes.Equal(sent.Body, bare) || sent.Header.Get("Authorization") != "" {
		t.Errorf("sent %x with %v", sent.Body, sent.Header)
	}
}

func TestEachWrongAnswerHasItsOwnErrorWithoutTheLogin(t *testing.T) {
	server := authority.NewTimestampServer(t)
	for answer, want := range map[authority.Answer]string{
		authority.HangsUp:          "cannot be reached",
		authority.Never:            "took too long",
		authority.WithHTML:         "it is not a timestamp",
		authority.WithTooMuch:      "it is not a timestamp",
		authority.Unauthorized:     "did not accept the login (HTTP 401)",
		authority.Unavailable:      "answered HTTP 503",
		authority.Refusal:          `refused to stamp, saying "Requested policy is not supported."`,
		authority.AnotherHash:      "it is for other content",
		authority.AnotherAlgorithm: "another kind of hash",
		authority.AnotherNonce:     "it answers another request",
		authority.NoNonce:          "it answers another request",
		authority.NoCertificate:    "lacks the authority's certificate",
		authority.BrokenSignature:  "signature on it does not match",
	} {
		server.Answers(answer)
		asked := Authority{URL: withLogin(server.URL)}
		if answer == authority.Never {
			asked.Timeout = 50 * time.Millisecond
		}
		reply, err := asked.Stamp(t.Context(), digestOf("x"))
		if err == nil || reply.DER != nil {
			t.Fatalf("%s was taken", answer)
		}
		refusal := domain.AsError(err)
		if said := refusal.Message + refusal.Hint; !strings.Contains(said, want) || refusal.Hint == "" ||
			strings.Contains(said, "s3gr") || strings.Contains(said, "helena") || strings.Contains(said, "127.0.0.1") {
			t.Errorf("%s: %q", answer, said)
		}
		if words := text.Translate(domain.Portuguese, refusal.Message); strings.Contains(words, want) {
			t.Errorf("%s is not translated: %s", answer, words)
		}
	}
}

func TestTheLoginAndTheHashGoOnlyToTheAuthority(t *testing.T) {
	server, elsewhere := authority.NewTimestampServer(t), authority.NewTimestampServer(t)
	routes := http.NewServeMux()
	routes.Handle("/tsa", server)
	routes.Handle("/moved", http.RedirectHandler("/tsa", http.StatusPermanentRedirect))
	routes.Handle("/away", http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	routes.Handle("/round", http.RedirectHandler("/round", http.StatusTemporaryRedirect))
	front := httptest.NewServer(routes)
	defer front.Close()

	if _, err := (Authority{URL: withLogin(front.URL) + "/moved"}).Stamp(t.Context(), digestOf("x")); err != nil {
		t.Fatal(err)
	}
	if user, password, _ := (&http.Request{Header: server.Received()[0].Header}).BasicAuth(); user != "helena" || password != "s3gr/edo" {
		t.Errorf("the login was %q, %q", user, password)
	}
	for _, path := range []string{"/away", "/round"} {
		_, err := Authority{URL: withLogin(front.URL) + path}.Stamp(t.Context(), digestOf("x"))
		if err == nil || !strings.Contains(err.Error(), "points to another address") || len(elsewhere.Received()) > 0 {
			t.Errorf("%s: %v, and the other host got %d requests", path, err, len(elsewhere.Received()))
		}
	}
}

func TestAnUnknownHTTPSCertificateAndACancelledCallAreToldApart(t *testing.T) {
	server := authority.NewTimestampServer(t)
	secure := httptest.NewTLSServer(server)
	defer secure.Close()
	if _, err := (Authority{URL: secure.URL}).Stamp(t.Context(), digestOf("x")); err == nil || !strings.Contains(err.Error(), "https certificate") {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (Authority{URL: server.URL}).Stamp(ctx, digestOf("x")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
