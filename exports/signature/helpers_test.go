package signature

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wamcp/exports/timestamp"
	"wamcp/tests/authority"
	"wamcp/tests/need"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// run returns what a program says, and fails the test if the program does.
func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), need.Program(t, program), args...)
	cmd.Env = append(os.Environ(), "LC_ALL=C.UTF-8")
	said, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v: %s", program, args, err, said)
	}
	return string(said)
}

func save(t *testing.T, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func stream(content string) string {
	return fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content)
}

// document returns a PDF of one page with a link, and more objects if there are any.
func document(more ...string) []byte {
	objects := append([]string{
		"<</Type /Catalog /Pages 2 0 R>>",
		"<</Type /Pages /Kids [3 0 R] /Count 1 /MediaBox [0 0 595 842]>>",
		"<</Type /Page /Parent 2 0 R /Resources <<>> /Annots [<</Type /Annot /Subtype /Link /Rect [1 1 9 9] /Dest [3 0 R /Fit]>>] /Contents 4 0 R>>",
		stream("10 10 100 100 re f"),
	}, more...)
	file := []byte("%PDF-1.7\n")
	index := fmt.Appendf(nil, "xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, text := range objects {
		index = fmt.Appendf(index, "%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, text)
	}
	return fmt.Appendf(file, "%strailer\n<</Size %d /Root 1 0 R /ID [<01> <01>]>>\nstartxref\n%d\n%%%%EOF\n", index, len(objects)+1, len(file))
}

func signerOf(identity *authority.Identity) *Signer {
	return &Signer{key: identity.Key, chain: chainOf(identity.Certificate, identity.Issuers)}
}

func signed(signer *Signer, pdf []byte, stamp Stamp) []byte {
	return append(pdf[:len(pdf):len(pdf)], must(signer.Sign(context.Background(), pdf, time.Now(), stamp))...)
}

func stampBy(server *authority.TimestampServer) Stamp {
	return func(ctx context.Context, digest []byte) ([]byte, error) {
		reply, err := timestamp.Authority{URL: server.URL}.Stamp(ctx, digest)
		return reply.Token, err
	}
}

// onlyCheck verifies a PDF that has one signature, trusting the test root.
func onlyCheck(t *testing.T, pdf []byte) Check {
	t.Helper()
	checks, err := Verify(pdf, authority.Root().Pool())
	if err != nil || len(checks) != 1 {
		t.Fatalf("got %+v, %v", checks, err)
	}
	return checks[0]
}

// partsOf returns the value of a PDF's first signature, and the bytes that it covers.
func partsOf(pdf []byte) (contents value, covered []byte) {
	signatures, _ := findSignatures(pdf)
	contents = signatures[0].get("/Contents")
	return contents, append(pdf[:contents.start:contents.start], pdf[contents.end():]...)
}

func mustSay(t *testing.T, said string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(said, want) {
			t.Errorf("%q is not in: %s", want, said)
		}
	}
}
