// Package need lets a test do without what a developer's computer may lack, and never lets CI.
package need

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// Program returns the path of a program on the PATH, or else ends the test as [Missing] does.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(tb, "%s is not installed", name)
	}
	return path
}

// Missing ends a test that lacks something which can be installed or granted. It skips the test,
// unless the variable CI is set: then it fails it, so that CI cannot pass by skipping.
func Missing(tb testing.TB, format string, args ...any) {
	tb.Helper()
	reason := fmt.Sprintf(format, args...)
	if os.Getenv("CI") != "" {
		tb.Fatalf("%s, and no test may skip for that under CI", reason)
	}
	tb.Skip(reason)
}
