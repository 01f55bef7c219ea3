package authority

import (
	"os/exec"
	"testing"

	"wamcp/tests/need"
)

// NSSDatabase makes a store of certificates that trusts only [Root], and returns it as pdfsig's -nssdir and pk12util's -d take it.
func NSSDatabase(tb testing.TB) string {
	tb.Helper()
	database := "sql:" + tb.TempDir()
	for _, args := range [][]string{
		{"-N", "--empty-password"},
		{"-A", "-n", RootName, "-t", "C,C,C", "-i", Root().WriteCertificate(tb)},
	} {
		if said, err := exec.CommandContext(tb.Context(), need.Program(tb, "certutil"), append(args, "-d", database)...).CombinedOutput(); err != nil {
			tb.Fatalf("certutil: %v: %s", err, said)
		}
	}
	return database
}
