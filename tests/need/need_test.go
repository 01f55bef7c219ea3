package need

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// The test runs itself again, since the failure that it wants to see would be its own.
func TestAMissingProgramFailsOnlyUnderCI(t *testing.T) {
	if os.Getenv("NEED_TEST_CHILD") != "" {
		Program(t, "wamcp-no-such-program")
		return
	}
	for ci, want := range map[string]string{"": "--- SKIP", "true": "--- FAIL"} {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "NEED_TEST_CHILD=1", "CI="+ci)
		output, err := child.CombinedOutput()
		if said := string(output); !strings.Contains(said, want) || !strings.Contains(said, "wamcp-no-such-program is not installed") {
			t.Errorf("with CI=%s: %v: %s", ci, err, said)
		}
	}
}
